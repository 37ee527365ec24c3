package cuzk4j.engine;

import cuzk4j.engine.card.CardRunner;
import cuzk4j.engine.history.JobHistory;
import cuzk4j.engine.history.SearchResult;
import cuzk4j.engine.host.Repeater;
import cuzk4j.engine.host.Threads;
import cuzk4j.engine.host.WorkerPool;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.Evicted;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.Preloaded;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Ticket;
import cuzk4j.engine.params.ParameterWatch;
import cuzk4j.engine.params.Parameters;
import cuzk4j.engine.runtime.HostWork;
import cuzk4j.engine.runtime.Listeners;
import cuzk4j.engine.runtime.LockedScheduler;
import cuzk4j.engine.runtime.Registry;
import cuzk4j.engine.runtime.Replies;
import cuzk4j.engine.runtime.Services;
import cuzk4j.engine.runtime.Timeline;
import cuzk4j.engine.scheduler.Command;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.engine.scheduler.Readings;
import cuzk4j.engine.scheduler.Scheduler;
import cuzk4j.engine.scheduler.Submission;
import cuzk4j.engine.scheduler.Submission.Origin;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.support.TimeSource;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns requests into verified proofs, on any number of cards. Every method may be called from any thread.
 *
 * <p>It logs from the cards' threads and under its lock, so the log must never block.
 */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final Duration TICK = Duration.ofMillis(100);

    /** A problem is dated by the first list that has it, so one is made this often even if nobody asks. */
    private static final Duration PROBLEM_PERIOD = Duration.ofSeconds(1);

    private final Listeners listeners = new Listeners();
    private final ExecutorService background = Threads.onDemand("background");
    private final JobHistory history = new JobHistory(this::config, InstantSource.system());
    private final List<Supplier<List<Problem>>> problemSources = new CopyOnWriteArrayList<>();
    private final TimeSource time;
    private final Repeater timer;
    private final boolean seeded;
    private final Timeline timeline;
    private final Parameters parameters;
    private final WorkerPool pool;
    private final Replies replies;
    private final LockedScheduler locked;
    private final HostWork host;
    private final List<CardRunner> cards;
    private final ParameterWatch watch;
    private final Maintenance maintenance;
    private volatile EngineConfig config;

    /** Makes an engine that holds what is submitted until {@link #start}. */
    public Engine(EngineConfig config, List<CardSpec> specs, ParameterStore store) {
        this(config, specs, store, TimeSource.SYSTEM);
    }

    public Engine(EngineConfig config, List<CardSpec> specs, ParameterStore store, TimeSource time) {
        this.config = config;
        this.time = time;
        timer = new Repeater(time, e -> LOG.error("a repeating task failed, and is tried again", e));
        seeded = store.isSeeded();
        timeline = new Timeline(listeners, time);
        Registry registry = new Registry();
        parameters = new Parameters(store, this::config);
        // A job's number is its serial in the history. They are used up far more slowly than microseconds pass.
        Scheduler scheduler = new Scheduler(config, specs, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
        pool = new WorkerPool(config.threads());
        replies = new Replies(listeners, registry, history);
        locked = new LockedScheduler(scheduler, timeline, registry, replies, this::route);
        Services services = new Services(locked::post, pool, background, registry, parameters, timeline, listeners);
        cards = IntStream.range(0, specs.size())
                .mapToObj(index -> new CardRunner(
                        index, specs.get(index), services, () -> config().get(Setting.STALL_TIMEOUT), time))
                .toList();
        host = new HostWork(services, index -> cards.get(index).backend(), config.get(Setting.UNBLINDED));
        watch = new ParameterWatch(parameters, servedCircuits(specs), () -> config().get(Setting.PRELOAD));
        maintenance = new Maintenance(this::config, locked, watch, background);
        listeners.add(watch);
        addProblems(history::problems);
        addProblems(watch::problems);
        timer.every(TICK, this::tick);
    }

    /**
     * Adds a listener, which must never block. It shares the thread that answers callers, and so hears of a job's
     * end before they do.
     */
    public void addListener(EngineListener listener) {
        listeners.add(listener);
    }

    /** Adds what the engine cannot see for itself to its problems and its health. The source must not block. */
    public void addProblems(Supplier<List<Problem>> source) {
        problemSources.add(source);
    }

    /** The settings in force. */
    public EngineConfig config() {
        return config;
    }

    /** Takes new settings, whose budget and threads must be the same, and tries again every file and circuit that has failed. */
    public synchronized void reconfigure(EngineConfig next) {
        List<CircuitId> before = config.get(Setting.PRELOAD);
        config = next;
        locked.post(new Event.Reconfigured(config));
        maintenance.reloaded(before);
    }

    /**
     * Opens and tests the cards, warms WinningPoSt and preloads.
     *
     * @return completes when all that is done, or fails with an {@link EngineException} if a kind has no working card or the engine is stopped first
     */
    public CompletableFuture<Void> start() {
        LOG.info("{}", config.describeBudget());
        cards.forEach(CardRunner::start);
        if (config.get(Setting.WARM_UP)) {
            timer.every(Maintenance.SCAN_PERIOD, maintenance::rescan);
        }
        timer.every(PROBLEM_PERIOD, this::dateProblems);
        background.execute(maintenance::begin);
        return replies.ready.copy();
    }

    /**
     * Submits a request for a caller who waits. When the last such ticket is closed, the job is cancelled after the
     * grace time. Content that is already known joins that job. A refusal is a ticket whose result is a failure.
     *
     * @param connection the call's connection, whose sealing jobs must leave a place for its PoSts; or
     *     {@link Submission#NO_CONNECTION}
     */
    public Ticket prove(String requestId, Priority priority, ProofRequest request, Submission.Connection connection) {
        return locked.submit(requestId, priority, request, Origin.WAITING, connection);
    }

    /** As {@link #prove}, but the job runs on with nobody waiting. */
    public Ticket submit(String requestId, Priority priority, ProofRequest request) {
        return locked.submit(requestId, priority, request, Origin.DETACHED, Submission.NO_CONNECTION);
    }

    /** Records a request that ended before it could be submitted, as when its upload is refused. */
    public void notAccepted(String requestId, ProofKind kind, Failure failure) {
        JobLabel label = new JobLabel(requestId, 0, OptionalLong.empty(), OptionalInt.empty());
        locked.post(new Event.NotAccepted(requestId.isEmpty() ? "upload" : requestId, label, kind, failure));
    }

    /** Waits for a job by its id; empty if the id is unknown or its result is no longer kept. */
    public Optional<Ticket> await(String jobId) {
        return locked.await(jobId);
    }

    /** Cancels a job, and returns whether it was unfinished. Callers who joined it under other ids keep it running. */
    public boolean cancel(String jobId) {
        return locked.ask(scheduler -> scheduler.cancel(jobId));
    }

    /** For an operator: cancels the jobs with this job id or request id for all their callers, and returns their ids. */
    public List<String> abort(String id) {
        return locked.ask(scheduler -> scheduler.abort(id));
    }

    /** The same for the sealing jobs of one sector. */
    public List<String> abort(long miner, long sector) {
        return locked.ask(scheduler -> scheduler.abort(miner, sector));
    }

    /**
     * Makes sealing wait, from the end of the running task. Its finished work is kept, and PoSt goes on.
     *
     * @param releaseCards whether the cards also give back all memory that no PoSt is using
     * @return completes when sealing has left the cards, and the memory is given back
     */
    public CompletableFuture<Void> pause(boolean releaseCards) {
        return locked.order(scheduler -> scheduler.pause(releaseCards));
    }

    /**
     * Prepares for a restart that fails no call. Health says to send nothing more. The jobs that are here, or arrive
     * before a balancer has noticed, are proved. Later sealing waits as in a pause, and PoSt goes on. A second
     * call adds the jobs that have arrived by then.
     *
     * @return completes when those jobs have ended, or fails with an {@link EngineException} if sealing is paused or resumed
     */
    public CompletableFuture<Void> drainSealing() {
        return locked.order(Scheduler::drainSealing);
    }

    /** Ends a pause or {@link #drainSealing}, and returns whether there was one. */
    public boolean resume() {
        return locked.ask(Scheduler::resume);
    }

    /**
     * Tests a card that was taken out, and returns it to service.
     *
     * @param card its index in {@link Snapshot#cards}
     * @return completes when the card is in, at once if it was never out, or fails with an {@link EngineException}
     */
    public CompletableFuture<Void> enable(int card) {
        return locked.order(scheduler -> scheduler.enable(card));
    }

    /** Loads a circuit's parameters on every card that serves it; fails with an {@link EngineException}. */
    public CompletableFuture<Preloaded> preload(CircuitId circuit) {
        return locked.preload(circuit);
    }

    /** Evicts a circuit's parameters at the next task boundary; for WinningPoSt, fails with an {@link EngineException}. */
    public CompletableFuture<Evicted> evict(CircuitId circuit) {
        return locked.order(scheduler -> scheduler.evict(circuit));
    }

    public TimeSource time() {
        return time;
    }

    public JobHistory history() {
        return history;
    }

    /** Finds unfinished and ended jobs. */
    public CompletableFuture<SearchResult> search(SearchResult.Request request) {
        return history.search(request, locked.ask(Scheduler::jobs));
    }

    /** The part of the {@link #snapshot} that a health check needs. */
    public Health health() {
        Readings readings = readings(Map.of(), Map.of());
        return locked.ask(scheduler -> scheduler.health(readings));
    }

    public Snapshot snapshot() {
        Map<Integer, BackendInfo> devices = new HashMap<>();
        Map<Long, Double> loadProgress = new HashMap<>();
        for (int index = 0; index < cards.size(); index++) {
            int card = index;
            cards.get(card).info().ifPresent(info -> devices.put(card, info));
            cards.get(card).addLoadProgress(loadProgress);
        }
        Readings readings = readings(devices, loadProgress);
        return locked.ask(scheduler -> scheduler.snapshot(readings));
    }

    /**
     * Starts no more sealing jobs, and answers those that have not begun. PoSt is served until {@link #close}.
     *
     * @return completes when no job is left, or when the drain timeout has passed
     */
    public CompletableFuture<Void> drain() {
        locked.post(new Event.Drain());
        return replies.drained.copy();
    }

    /** Answers every waiter, frees the cards and all memory, and ends every thread. */
    @Override
    public void close() {
        locked.post(new Event.Stop());
        Threads.await(replies.stopped);
        Threads.await(cards.stream().flatMap(card -> card.close().stream()).toList());
        timer.close();
        watch.close();
        pool.close();
        background.shutdown();
        listeners.close();
        history.close();
    }

    private static List<CircuitId> servedCircuits(List<CardSpec> specs) {
        return CircuitId.all().stream()
                .filter(circuit -> specs.stream().anyMatch(spec -> spec.kinds().contains(circuit.kind())))
                .toList();
    }

    private Readings readings(Map<Integer, BackendInfo> devices, Map<Long, Double> loadProgress) {
        List<Problem> problems =
                problemSources.stream().flatMap(source -> source.get().stream()).toList();
        return new Readings(
                devices,
                loadProgress,
                watch.availability(),
                parameters.rejections(),
                seeded,
                problems,
                timeline.origin());
    }

    private void dateProblems() {
        Readings readings = readings(Map.of(), Map.of());
        locked.ask(scheduler -> scheduler.standingProblems(readings));
    }

    private void route(Command command) {
        switch (command) {
            case Command.ForHost forHost -> host.accept(forHost);
            case Command.ForCard forCard -> cards.get(forCard.card()).accept(forCard);
            case Command.Notice notice -> replies.accept(notice);
        }
    }

    private void tick() {
        cards.forEach(card -> card.watch(TICK));
        locked.post(new Event.Tick());
    }
}
