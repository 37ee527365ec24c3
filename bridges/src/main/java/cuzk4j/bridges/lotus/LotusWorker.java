package cuzk4j.bridges.lotus;

import com.sun.net.httpserver.HttpServer;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.protocol.Address;
import cuzk4j.support.IoText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The worker from start to stop. */
public final class LotusWorker {
    private static final Logger LOG = LoggerFactory.getLogger(LotusWorker.class);

    /** A heartbeat comes every 10 s. Until one has shown the miner that we close, it may send a task. */
    private static final Duration FAREWELL = Duration.ofSeconds(15);

    /** For task calls that are still arriving when the port closes. */
    private static final int LAST_UPLOADS_SECONDS = 10;

    /**
     * The operator's choices.
     *
     * @param name what the miner calls this worker
     * @param tasks how many the miner may send at once
     */
    public record Setup(Address.Tcp listen, Path state, String name, int tasks) {}

    private enum Stop {
        /** By {@code lotus-worker stop}. */
        SHUTDOWN,
        SIGNAL
    }

    private interface Loop {
        void run() throws InterruptedException;
    }

    private final Setup setup;
    private final MinerFinder finder;
    private final DaemonLink daemon;
    private final CompletableFuture<Stop> stop = new CompletableFuture<>();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    static {
        // Seconds that a request may take to arrive. Without it, a connection that went silent would stay for ever.
        System.setProperty("sun.net.httpserver.maxReqTime", "600");
    }

    /** The environment names the miner. */
    public LotusWorker(Setup setup, Map<String, String> environment, DaemonLink daemon) {
        this.setup = setup;
        this.finder = MinerFinder.of(environment);
        this.daemon = daemon;
    }

    /** Serves until it is stopped. It throws if the port, the directory or the token cannot be used. */
    public void run() throws IOException, InterruptedException {
        try (CallStore store = openStore();
                MinerClient miner = new MinerClient(finder)) {
            List<LotusCall> unfinished = store.recover();
            OpenWork work = new OpenWork();
            CallRunner runner = new CallRunner(store, daemon, miner, work, setup.tasks());
            CallIntake intake = new CallIntake(store, runner, work);
            DaemonWatch watch = new DaemonWatch(daemon);
            WorkerSession session = new WorkerSession(() -> intake.trouble().or(watch::trouble));
            AdminTokens tokens = new AdminTokens(miner);
            WorkerMethods methods = new WorkerMethods(setup.name(), setup.tasks(), session, work, () -> {
                session.close();
                stop.complete(Stop.SHUTDOWN);
            });
            HttpServer server = listen(new WorkerServer(tokens, intake, methods));
            try {
                LOG.info(
                        "listening on {} for {} tasks at once; {} calls are left from before",
                        new Address.Tcp(
                                setup.listen().host(), server.getAddress().getPort()),
                        setup.tasks(),
                        unfinished.size());
                // Not before the port is ours: a returned call frees a slot, and the miner may fill it at once.
                unfinished.forEach(runner::start);
                server.start();
                keep(watch::keepUp);
                keep(new Registration(miner, tokens, session, server.getAddress())::keepUp);
                sayFarewell(awaitStop(), session);
                runner.stop();
                Thread.sleep(OpenWork.FOLLOW_UP);
            } finally {
                runner.stop();
                server.stop(LAST_UPLOADS_SECONDS);
                threads.shutdownNow();
            }
        }
        LOG.info("stopped");
    }

    /** Makes {@link #run} return, as soon as the miner knows. */
    public void stop() {
        stop.complete(Stop.SIGNAL);
    }

    private CallStore openStore() {
        try {
            return CallStore.open(setup.state());
        } catch (IOException e) {
            throw new LotusException("cannot keep calls in " + setup.state() + ": " + IoText.describe(e));
        }
    }

    private HttpServer listen(WorkerServer handler) {
        try {
            HttpServer server = HttpServer.create(setup.listen().resolve(), 1024, WorkerServer.PATH, handler);
            server.setExecutor(threads);
            return server;
        } catch (IOException e) {
            throw new LotusException("cannot listen on " + setup.listen() + ": " + IoText.reason(e));
        }
    }

    /** A worker that has lost one of its loops must not look alive. */
    private void keep(Loop loop) {
        threads.execute(() -> {
            try {
                loop.run();
            } catch (InterruptedException | RuntimeException | Error e) {
                stop.completeExceptionally(e);
            }
        });
    }

    private Stop awaitStop() throws InterruptedException {
        try {
            return stop.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }

    /** Whoever sent {@code Shutdown} may ask for the session too, so then a heartbeat is no sign that the miner knows. */
    private static void sayFarewell(Stop reason, WorkerSession session) throws InterruptedException {
        LOG.info("stopping, once the miner has had a heartbeat that says so");
        session.close();
        switch (reason) {
            case SHUTDOWN -> Thread.sleep(FAREWELL);
            case SIGNAL -> session.awaitFarewell(FAREWELL);
        }
    }
}
