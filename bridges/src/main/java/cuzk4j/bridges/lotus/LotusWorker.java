package cuzk4j.bridges.lotus;

import cuzk4j.bridges.rpc.CallPort;
import cuzk4j.bridges.rpc.RpcUrl;
import cuzk4j.bridges.rpc.SilenceWatch;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.protocol.Address;
import cuzk4j.support.IoText;
import cuzk4j.support.TimeSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private static final Duration LAST_UPLOADS = Duration.ofSeconds(10);

    /**
     * The operator's choices.
     *
     * @param name what the miner calls this worker
     * @param tasks how many of each type the miner may send at once
     * @param kinds the types that are ever offered
     * @param announce where the miner is told to call, if not at {@code listen}
     */
    public record Setup(
            Address.Tcp listen, Path state, String name, int tasks, Set<LotusTask> kinds, Optional<RpcUrl> announce) {}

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
    private final TimeSource time;
    private final SilenceWatch silence;
    private final CompletableFuture<Stop> stop = new CompletableFuture<>();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    /** The environment names the miner. */
    public LotusWorker(Setup setup, Map<String, String> environment, DaemonLink daemon) {
        this(setup, environment, daemon, TimeSource.SYSTEM);
    }

    LotusWorker(Setup setup, Map<String, String> environment, DaemonLink daemon, TimeSource time) {
        this.time = time;
        this.silence = new SilenceWatch(time);
        this.setup = setup;
        this.finder = MinerFinder.of(environment);
        this.daemon = daemon;
    }

    /** Serves until it is stopped. It throws if the port, the directory or the token cannot be used. */
    public void run() throws IOException, InterruptedException {
        try (CallStore store = openStore();
                MinerClient miner = new MinerClient(finder)) {
            List<LotusCall> unfinished = store.recover();
            OpenWork work = new OpenWork(time);
            CallRunner runner = new CallRunner(store, daemon, miner, work, setup.tasks(), time);
            CallIntake intake = new CallIntake(store, runner, work, time);
            TaskOffer offer = new TaskOffer(daemon, setup.kinds(), time);
            WorkerSession session = new WorkerSession(() -> intake.trouble().or(offer::heartbeatTrouble));
            AdminTokens tokens = new AdminTokens(miner);
            WorkerMethods methods =
                    new WorkerMethods(WorkerInfo.of(setup.name(), setup.tasks()), offer, session, work, () -> {
                        session.close();
                        stop.complete(Stop.SHUTDOWN);
                    });
            CallPort server = listen(new WorkerServer(tokens, intake, methods, silence, time));
            try {
                LOG.info(
                        "listening on {} for {} tasks of each type at once; {} calls are left from before",
                        new Address.Tcp(setup.listen().host(), server.address().getPort()),
                        setup.tasks(),
                        unfinished.size());
                // Not before the port is ours: a returned call frees a slot, and the miner may fill it at once.
                unfinished.forEach(runner::start);
                keep(() -> server.accept(threads));
                keep(silence::keepUp);
                keep(intake::keepUp);
                keep(() -> {
                    // The miner asks for the task types while we register.
                    offer.refresh();
                    keep(offer::keepUp);
                    new Registration(miner, tokens, session, offer, server.address(), setup.announce(), time).keepUp();
                });
                sayFarewell(awaitStop(), session);
                intake.stop();
                runner.stop();
                time.sleep(OpenWork.FOLLOW_UP);
            } finally {
                intake.stop();
                runner.stop();
                server.close(LAST_UPLOADS);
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

    private CallPort listen(WorkerServer handler) {
        try {
            return new CallPort(setup.listen().resolve(), silence, handler);
        } catch (IOException e) {
            String reason = IoText.reason(e);
            throw new LotusException("cannot listen on " + setup.listen() + ": " + reason + listenRemedy(reason));
        }
    }

    private static String listenRemedy(String reason) {
        if (reason.contains("already in use")) {
            return ". Lotus's own worker also takes port 3456 by default; choose a free port, as in --listen 0.0.0.0:3457";
        }
        return reason.contains("assign requested address")
                ? ". For an address that is forwarded to this host, give it to --announce"
                : "";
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
    private void sayFarewell(Stop reason, WorkerSession session) throws InterruptedException {
        LOG.info("stopping, once the miner has had a heartbeat that says so");
        session.close();
        switch (reason) {
            case SHUTDOWN -> time.sleep(FAREWELL);
            case SIGNAL -> session.awaitFarewell(FAREWELL);
        }
    }
}
