package cuzk4j.server;

import cuzk4j.engine.Engine;
import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.protocol.Address;
import cuzk4j.server.config.Config;
import cuzk4j.server.log.Logging;
import cuzk4j.server.monitor.Monitor;
import cuzk4j.server.rpc.RpcServer;
import cuzk4j.server.service.ControlService;
import cuzk4j.server.service.HealthService;
import cuzk4j.server.service.ProvingService;
import cuzk4j.server.service.Reloader;
import cuzk4j.server.service.TraceService;
import cuzk4j.server.socket.Endpoints;
import cuzk4j.server.socket.Systemd;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An engine behind its gRPC and HTTP servers. It listens before it loads anything, and holds early calls. */
public final class Daemon implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    /** How long the PoSts that are under way get after the drain. */
    private static final Duration LAST_POSTS = Duration.ofSeconds(60);

    /**
     * The same under systemd, where new callers queue at the socket meanwhile. A Go client waits 20 s for its handshake,
     * and within that this process must also end and the next one start.
     */
    private static final Duration LAST_POSTS_UNACCEPTED = Duration.ofSeconds(4);

    private static final Duration CHECK_PERIOD = Duration.ofMillis(250);

    private final Endpoints endpoints;
    private final Engine engine;
    private final Monitor monitor;
    private final RpcServer server;
    private final ProvingService proving;
    private final HealthService health;
    private final Reloader reloader;
    private final Thread checks;
    private final CompletableFuture<String> fatal = new CompletableFuture<>();
    private final CompletableFuture<Void> handedOver = new CompletableFuture<>();
    private final CompletableFuture<Void> ready;
    private final AtomicBoolean stopping = new AtomicBoolean();

    private Daemon(Config config, Endpoints endpoints, RpcServer server, Engine engine, Monitor monitor) {
        this.endpoints = endpoints;
        this.engine = engine;
        this.monitor = monitor;
        this.server = server;
        proving = new ProvingService(engine, monitor::metrics, monitor.failedRequests());
        reloader = new Reloader(config, monitor::reopen, this::apply);
        engine.addProblems(new ServerProblems(server.acceptor(), reloader));
        health = new HealthService(engine::health);
        engine.addListener(new EngineListener() {
            @Override
            public void fatal(String reason) {
                fatal.complete(reason);
            }
        });
        ready = engine.start().thenRun(health::refresh);
        server.serve(
                engine::notAccepted,
                List.of(
                        proving,
                        health,
                        new ControlService(engine, server.uploads(), reloader, health),
                        new TraceService(monitor)));
        checks = Thread.ofPlatform().name("daemon-checks").daemon().start(this::checkUntilInterrupted);
    }

    /**
     * Starts a daemon inside this process, and returns as soon as it listens. Its history has a file only if
     * {@code history.directory} is set.
     *
     * @param engines makes the engine, not yet started, once the address is ours; the daemon closes it
     */
    public static Daemon start(Config config, Supplier<Engine> engines) throws IOException {
        return start(config, Endpoints.open(config.listen(), true, Systemd.ABSENT), config.historyDirectory(), engines);
    }

    /**
     * Runs a daemon as the process's one job, also on systemd's sockets if there are any. SIGHUP makes it reload. After SIGTERM
     * or SIGINT it drains and ends the process with status 0.
     *
     * @return the exit status
     */
    public static int serve(Config config, Supplier<Engine> engines) throws IOException {
        return new DaemonProcess().run(config, engines);
    }

    static Daemon start(Config config, Endpoints endpoints, Optional<Path> history, Supplier<Engine> engines)
            throws IOException {
        RpcServer server = RpcServer.start(endpoints, config.transport());
        Engine engine = null;
        Monitor monitor = null;
        try {
            engine = engines.get();
            history.map(directory -> HistoryPlace.file(
                            directory, server.acceptor().addresses().getFirst()))
                    .ifPresent(engine.history()::keepIn);
            monitor = new Monitor(config, engine, server.uploads());
            return new Daemon(config, endpoints, server, engine, monitor);
        } catch (RuntimeException | Error e) {
            if (monitor != null) {
                monitor.close();
            }
            if (engine != null) {
                engine.close();
            }
            server.close();
            throw e;
        }
    }

    /** The first of the {@link #addresses}. */
    public Address address() {
        return addresses().getFirst();
    }

    public List<Address> addresses() {
        return server.acceptor().addresses();
    }

    public Monitor monitor() {
        return monitor;
    }

    public Engine engine() {
        return engine;
    }

    /** Waits until the cards are tested and warm, or throws the reason why they cannot be. */
    public void awaitReady() {
        try {
            ready.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    CompletableFuture<Void> ready() {
        return ready;
    }

    /** Completes with the reason if the engine can no longer serve. */
    CompletableFuture<String> fatal() {
        return fatal;
    }

    /** Completes when a stop has only memory and threads left to give back. */
    CompletableFuture<Void> handedOver() {
        return handedOver;
    }

    Reloader reloader() {
        return reloader;
    }

    /** Stops in order: lets running jobs finish while it still serves PoSt, and then answers every caller. */
    @Override
    public void close() {
        if (stopping.getAndSet(true)) {
            return;
        }
        try {
            if (!ready.isCompletedExceptionally()) {
                CompletableFuture<Void> drained = engine.drain();
                health.refresh();
                CompletableFuture.anyOf(drained, fatal).join();
            }
            handOver();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            handedOver.complete(null);
            checks.interrupt();
            engine.close();
            server.close();
            monitor.close();
        }
    }

    /** No successor starts on systemd's socket until this process has ended, so there it first waits until no PoSt is open. */
    private void handOver() throws InterruptedException {
        if (fatal.isDone() || ready.isCompletedExceptionally()) {
            server.handOver(engine.time(), Duration.ZERO, proving::failSealingCalls);
        } else if (endpoints.outliveProcess()) {
            long deadline = System.nanoTime() + LAST_POSTS.toNanos();
            while (isProvingPost() && deadline - System.nanoTime() > 0) {
                Thread.sleep(CHECK_PERIOD.dividedBy(10));
            }
            server.handOver(engine.time(), LAST_POSTS_UNACCEPTED, proving::failSealingCalls);
        } else {
            server.handOver(engine.time(), LAST_POSTS, proving::failSealingCalls);
        }
    }

    private boolean isProvingPost() {
        return server.hasOpenPost()
                || engine.snapshot().jobs().stream()
                        .anyMatch(job -> KindPolicy.of(job.kind()).deadline());
    }

    /** Only the first step can fail. */
    private void apply(Config config) throws IOException {
        server.reconfigure(config.transport());
        engine.reconfigure(config.engine());
        Config before = reloader.config();
        if (!config.logFilter().equals(before.logFilter()) || config.logsJson() != before.logsJson()) {
            Logging.configure(config);
        }
    }

    private void checkUntilInterrupted() {
        try {
            while (!handedOver.isDone()) {
                check();
                engine.time().sleep(CHECK_PERIOD);
            }
        } catch (InterruptedException closing) {
            // The daemon is stopping.
        }
    }

    private void check() {
        try {
            server.acceptor().check();
            health.refresh();
        } catch (RuntimeException e) {
            LOG.error("the check of the socket and the health failed, and is tried again", e);
        }
    }
}
