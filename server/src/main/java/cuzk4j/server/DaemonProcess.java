package cuzk4j.server;

import static cuzk4j.server.log.Futures.afterwards;

import cuzk4j.engine.Engine;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.server.config.Config;
import cuzk4j.server.config.Release;
import cuzk4j.server.log.Logging;
import cuzk4j.server.log.StandardError;
import cuzk4j.server.socket.Endpoints;
import cuzk4j.server.socket.ListeningSocket;
import cuzk4j.server.socket.Systemd;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The daemon as a supervisor sees it: the socket that it is given, the ready line, signals and the exit status. */
final class DaemonProcess {
    private static final Logger LOG = LoggerFactory.getLogger(DaemonProcess.class);

    /** How long the daemon may take to give back its memory and threads. The kernel does that too. */
    private static final Duration CLEANUP_TIMEOUT = Duration.ofSeconds(3);

    private final CompletableFuture<Daemon> started = new CompletableFuture<>();

    /** The status to exit with, decided by whatever first gives a reason to stop. */
    private final CompletableFuture<Integer> stop = new CompletableFuture<>();

    private final CompletableFuture<Integer> stopped = new CompletableFuture<>();

    int run(Config config, Supplier<Engine> engines) throws IOException {
        Sighup.handle(this::onSighup);
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "signal"));
        StandardError errors = StandardError.detach();
        int status = 1;
        try {
            config.notes().forEach(note -> (note.warning() ? LOG.atWarn() : LOG.atInfo()).log(note.text()));
            warnOfLargeHeap(config.engine());
            Path history = config.historyDirectory().orElseGet(() -> HistoryPlace.directory(System::getenv));
            status = serveUntilStopped(Daemon.start(config, listen(config), Optional.of(history), engines), errors);
            LOG.info("stopped");
            return status;
        } finally {
            stop.complete(status);
            // Whatever is written next would wait for ever.
            if (!errors.flush()) {
                Runtime.getRuntime().halt(status);
            }
            errors.close();
            stopped.complete(status);
        }
    }

    /** The heap's limit is fixed before the configuration is read, and garbage can fill it. */
    private static void warnOfLargeHeap(EngineConfig engine) {
        long heap = Runtime.getRuntime().maxMemory();
        if (heap > engine.reservedBytes() + engine.queueBytes()) {
            LOG.warn(
                    "under load the Java heap can grow to {} MiB, more than the memory budget sets aside; set CUZK4J_JAVA_OPTS=-Xmx{}m",
                    heap >> 20,
                    (engine.memoryBudget() / 3) >> 20);
        }
    }

    private static Endpoints listen(Config config) throws IOException {
        Endpoints endpoints = Endpoints.open(config.listen(), config.namesListen(), new Systemd(System.getenv()));
        for (ListeningSocket socket : endpoints.sockets()) {
            LOG.info(
                    "listening on {}{}; calls are held until the daemon is ready",
                    socket.address(),
                    switch (socket.origin()) {
                        case UNIT -> ", from systemd";
                        case STORE -> ", which systemd keeps open through restarts";
                        case PROCESS -> "";
                    });
        }
        return endpoints;
    }

    private int serveUntilStopped(Daemon daemon, StandardError errors) {
        try (daemon) {
            started.complete(daemon);
            afterwards(
                    daemon.handedOver(),
                    () -> Thread.ofPlatform().name("exit").daemon().start(() -> exitInTime(errors)));
            afterwards(
                    daemon.fatal(), () -> fail("cannot go on: " + daemon.fatal().resultNow()));
            afterwards(daemon.ready(), () -> {
                if (daemon.ready().isCompletedExceptionally()) {
                    fail("cannot start: " + daemon.ready().exceptionNow().getMessage());
                } else {
                    announce(daemon);
                }
            });
            return stop.join();
        }
    }

    /** Scripts written for cuzk wait for the first words of this line, so no log level hides it. */
    private void announce(Daemon daemon) {
        if (!stop.isDone()) {
            Logging.unfiltered()
                    .info(
                            "cuzk-daemon ready, serving on {} (cuzk4j {}, commit {}, pid {})",
                            daemon.addresses().stream().map(Object::toString).collect(Collectors.joining(" and ")),
                            Release.version(),
                            Release.commit(),
                            ProcessHandle.current().pid());
        }
    }

    private void fail(String reason) {
        if (!stop.isDone()) {
            LOG.error(reason);
            stop.complete(1);
        }
    }

    /** Callers wait at systemd's socket until this process has ended. */
    private void exitInTime(StandardError errors) {
        try {
            stopped.get(CLEANUP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException | InterruptedException late) {
            LOG.info("stopped; the kernel frees the rest");
            errors.flush();
            Runtime.getRuntime().halt(stop.join());
        }
    }

    private void onSighup() {
        try {
            started.join().reloader().reload();
        } catch (StatusRuntimeException logged) {
            // The daemon goes on as it was.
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
