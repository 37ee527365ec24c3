package cuzk4j.server;

import cuzk4j.engine.Engine;
import cuzk4j.engine.model.EngineListener;
import cuzk4j.server.config.Address;
import cuzk4j.server.config.Config;
import cuzk4j.server.monitor.Watch;
import cuzk4j.server.rpc.RpcServer;
import cuzk4j.server.service.ProvingService;
import cuzk4j.server.socket.ListeningSocket;
import cuzk4j.server.upload.UploadGate;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** An engine behind its gRPC and HTTP servers. It listens before it loads anything, and holds early calls. */
public final class Daemon implements AutoCloseable {
    /** How long the PoSts that are under way get once callers have been sent elsewhere. */
    private static final Duration LAST_CALLS = Duration.ofSeconds(60);

    private final Address address;
    private final Engine engine;
    private final Watch watch;
    private final RpcServer server;
    private final CompletableFuture<String> fatal = new CompletableFuture<>();
    private final CompletableFuture<Void> ready;
    private final Object healthLock = new Object();
    private boolean stopping;

    private Daemon(Address address, Engine engine, Watch watch, RpcServer server) {
        this.address = address;
        this.engine = engine;
        this.watch = watch;
        this.server = server;
        engine.addListener(new EngineListener() {
            @Override
            public void fatal(String reason) {
                fatal.complete(reason);
            }
        });
        ready = engine.start().thenRun(this::reportServing);
    }

    /**
     * Starts a daemon inside this process, and returns as soon as it listens.
     *
     * @param engines makes the engine, not yet started, once the address is ours; the daemon closes it
     */
    public static Daemon start(Config config, Supplier<Engine> engines) throws IOException {
        return start(config, ListeningSocket.bind(config.listen()), engines);
    }

    /**
     * Runs a daemon as the process's one job, on systemd's socket if there is one. After SIGTERM or SIGINT it drains
     * and ends the process with status 0.
     *
     * @return the exit status
     */
    public static int serve(Config config, Supplier<Engine> engines, String version) throws IOException {
        return new DaemonProcess().run(config, engines, version);
    }

    static Daemon start(Config config, ListeningSocket socket, Supplier<Engine> engines) throws IOException {
        Engine engine = null;
        Watch watch = null;
        try {
            engine = engines.get();
            UploadGate gate = new UploadGate(config.transport());
            watch = new Watch(config, engine, gate);
            ProvingService service = new ProvingService(engine, watch::metrics, watch.failedRequests());
            return new Daemon(
                    socket.address(), engine, watch, new RpcServer(socket, config.transport(), gate, service));
        } catch (IOException | RuntimeException e) {
            if (watch != null) {
                watch.close();
            }
            if (engine != null) {
                engine.close();
            }
            socket.abandon();
            throw e;
        }
    }

    public Address address() {
        return address;
    }

    /** Where the status page is served, if it is. */
    public Optional<Address> statusAddress() {
        return watch.address();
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

    /** Stops in order: lets running jobs finish while it still serves PoSt, and then answers every caller. */
    @Override
    public void close() {
        if (!reportStopping()) {
            return;
        }
        try {
            if (!ready.isCompletedExceptionally()) {
                CompletableFuture.anyOf(engine.drain(), fatal).join();
            }
            server.handOver(fatal.isDone() || ready.isCompletedExceptionally() ? Duration.ZERO : LAST_CALLS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            engine.close();
            server.close();
            watch.close();
        }
    }

    private void reportServing() {
        synchronized (healthLock) {
            server.setServing(!stopping);
        }
    }

    /** Returns false if the daemon is stopping already. */
    private boolean reportStopping() {
        synchronized (healthLock) {
            boolean first = !stopping;
            stopping = true;
            server.setServing(false);
            return first;
        }
    }
}
