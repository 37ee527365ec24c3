package cuzk4j.server;

import static cuzk4j.server.log.Futures.afterwards;

import cuzk4j.engine.Engine;
import cuzk4j.server.config.Config;
import cuzk4j.server.log.Logging;
import cuzk4j.server.socket.ListeningSocket;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The daemon as a supervisor sees it: the socket that it is given, the ready line, signals and the exit status. */
final class DaemonProcess {
    private static final Logger LOG = LoggerFactory.getLogger(DaemonProcess.class);

    /** The status to exit with, decided by whatever first gives a reason to stop. */
    private final CompletableFuture<Integer> stop = new CompletableFuture<>();

    private final CompletableFuture<Integer> stopped = new CompletableFuture<>();

    int run(Config config, Supplier<Engine> engines, String version) throws IOException {
        config.notes().forEach(note -> (note.warning() ? LOG.atWarn() : LOG.atInfo()).log(note.text()));
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "signal"));
        int status = 1;
        try {
            status = serveUntilStopped(Daemon.start(config, listen(config), engines), version);
            LOG.info("stopped");
            return status;
        } finally {
            stop.complete(status);
            stopped.complete(status);
        }
    }

    private static ListeningSocket listen(Config config) throws IOException {
        Optional<ListeningSocket> passed = ListeningSocket.fromSystemd();
        ListeningSocket socket = passed.isPresent() ? passed.get() : ListeningSocket.bind(config.listen());
        LOG.info(
                "listening on {}{}; calls are held until the daemon is ready",
                socket.address(),
                passed.isPresent() ? ", from systemd" : "");
        return socket;
    }

    private int serveUntilStopped(Daemon daemon, String version) {
        try (daemon) {
            afterwards(
                    daemon.fatal(), () -> fail("cannot go on: " + daemon.fatal().resultNow()));
            afterwards(daemon.ready(), () -> {
                if (daemon.ready().isCompletedExceptionally()) {
                    fail("cannot start: " + daemon.ready().exceptionNow().getMessage());
                } else {
                    announce(daemon, version);
                }
            });
            return stop.join();
        }
    }

    /** Scripts written for cuzk wait for the first words of this line, so no log level hides it. */
    private void announce(Daemon daemon, String version) {
        if (!stop.isDone()) {
            Logging.unfiltered()
                    .info(
                            "cuzk-daemon ready, serving on {} (cuzk4j {}, pid {})",
                            daemon.address(),
                            version,
                            ProcessHandle.current().pid());
        }
    }

    private void fail(String reason) {
        if (!stop.isDone()) {
            LOG.error(reason);
            stop.complete(1);
        }
    }

    /** The JVM runs this for SIGTERM and SIGINT. Left alone, it would then exit with 128 plus the signal's number. */
    private void onSignal() {
        if (!stop.isDone()) {
            LOG.info("stopping: no more sealing jobs start, and PoSt is served until the running ones end");
            stop.complete(0);
            Runtime.getRuntime().halt(stopped.join());
        }
        stopped.join();
    }
}
