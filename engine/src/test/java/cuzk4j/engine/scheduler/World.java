package cuzk4j.engine.scheduler;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The production scheduler among simulated callers, host and cards. After every input it checks that memory is within
 * the budget, that unfinished work is moving, that nothing ends twice, and that every proof is its caller's own.
 */
final class World {
    static final Set<ProofKind> ALL_KINDS = Set.of(ProofKind.values());
    static final long MINER = 1000;
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration END_OF_TIME = Duration.ofDays(2);

    /** A caller, and what it has heard. */
    static final class Call {
        final Submission submission;
        final Admission admission;

        @Nullable
        JobResult result;

        long endedAt;

        Call(Submission submission, Admission admission) {
            this.submission = submission;
            this.admission = admission;
        }

        boolean done() {
            return result != null;
        }

        boolean completed() {
            return result != null && result.failure() == null;
        }

        Failure failure() {
            return requireNonNull(requireNonNull(result).failure(), "the job completed");
        }
    }

    final Agenda agenda = new Agenda();
    final Physics physics;
    final SimulatedHost host;
    final List<SimulatedCard> cards;
    final Map<Long, Call> waiting = new HashMap<>();
    final List<JobResult> ended = new ArrayList<>();

    /** All notices but the answers to callers. */
    final List<Command.Notice> notices = new ArrayList<>();

    /** Sees every event and command, in order. */
    Consumer<Object> trace = _ -> {};

    private final EngineConfig config;
    private final Scheduler scheduler;
    private final Map<String, Submission> contentOfId = new HashMap<>();
    private int openRequests;

    World(EngineConfig config, Physics physics, List<Set<ProofKind>> kinds) {
        this.config = config;
        this.physics = physics;
        scheduler = new Scheduler(
                config,
                IntStream.range(0, kinds.size())
                        .mapToObj(index -> new FakeCard(index).spec(kinds.get(index)))
                        .toList(),
                0);
        host = new SimulatedHost(agenda, physics, this::post);
        cards = IntStream.range(0, kinds.size())
                .mapToObj(index -> new SimulatedCard(index, kinds.get(index), agenda, physics, host, this::post))
                .toList();
        cards.forEach(card -> agenda.finish(physics.nanos(300), () -> post(new Event.CardReady(card.index))));
        agenda.after(TICK, this::tick);
    }

    /** Without faults or jitter. */
    World(EngineConfig config, int cards) {
        this(config, new Physics(0), Collections.nCopies(cards, ALL_KINDS));
    }

    /** Without faults or jitter, and with one card of this size . */
    static World withCard(EngineConfig config, long cardGibibytes) {
        World world = new World(config, 1);

        world.cards.getFirst().capacity = cardGibibytes * Physics.GIB;
        return world;
    }

    /** 1 GiB of it is for the runtime. */
    static EngineConfig config(long gibibytes) {
        return new EngineConfig(gibibytes * Physics.GIB, 4, Physics.GIB, Map.of())
                .with(Setting.QUEUE_BYTES, Optional.of(2 * Physics.GIB));
    }

    static String digest(String content) {
        return content + ".".repeat(16);
    }

    /** The content is also the request id. */
    Call prove(ProofKind kind, String content) {
        return submit(content, content, kind, Priority.defaultFor(kind), Submission.Origin.WAITING);
    }

    List<Call> proveMany(ProofKind kind, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> prove(kind, kind.id() + i))
                .toList();
    }

    Call submit(String id, String content, ProofKind kind, Priority priority, Submission.Origin origin) {
        return submit(id, content, kind, priority, origin, Submission.NO_CONNECTION);
    }

    Call submit(
            String id,
            String content,
            ProofKind kind,
            Priority priority,
            Submission.Origin origin,
            Submission.Connection connection) {
        Submission submission = new Submission(
                new JobLabel(id, MINER, OptionalLong.of(content.hashCode()), OptionalInt.empty()),
                digest(content),
                new Target(content, Set.of(0L)),
                kind,
                priority,
                Physics.cost(kind).requestBytes(),
                origin,
                connection);
        trace.accept(submission);
        return ask(_ -> {
            Admission admission = scheduler.submit(submission);
            admission.newJob().ifPresent(job -> host.jobs.put(job, submission));
            Submission named = contentOfId.computeIfAbsent(admission.jobId(), _ -> submission);
            assertEquals(named.digest(), submission.digest(), "one id names two contents");
            return admit(submission, admission);
        });
    }

    Optional<Call> await(String id) {
        return ask(_ -> scheduler.await(id).map(admission -> admit(requireNonNull(contentOfId.get(id)), admission)));
    }

    boolean cancel(String id) {
        return ask(_ -> scheduler.cancel(id));
    }

    void leave(Call call) {
        waiting.remove(call.admission.ticket());
        post(new Event.Left(call.admission.ticket()));
    }

    void preload(ProofKind kind) {
        openRequests++;
        ask(_ -> scheduler.preload(Physics.circuit(kind)));
    }

    void evict(ProofKind kind) {
        openRequests++;
        ask(_ -> scheduler.evict(Physics.circuit(kind)));
    }

    void pause(boolean releaseCards) {
        openRequests++;
        ask(_ -> scheduler.pause(releaseCards));
    }

    void drain() {
        openRequests++;
        ask(Scheduler::drainSealing);
        agenda.finish(Duration.ofSeconds(7).toNanos(), () -> {}); // It waits for the balancer at least.
    }

    boolean resume() {
        return ask(Scheduler::resume);
    }

    void enable(int card) {
        openRequests++;
        ask(_ -> scheduler.enable(card));
    }

    List<String> abort(String id) {
        return ask(_ -> scheduler.abort(id));
    }

    List<String> abort(long miner, long sector) {
        return ask(_ -> scheduler.abort(miner, sector));
    }

    /** Another program holds all the free memory of a card for a while. */
    void crowd(SimulatedCard card, Duration duration) {
        card.crowded = true;
        agenda.finish(duration.toNanos(), () -> card.crowded = false);
        agenda.finish(duration.plus(TICK.multipliedBy(3)).toNanos(), () -> {}); // The scheduler notices at a tick.
    }

    /** The circuit's file is being downloaded for a while. */
    void download(ProofKind kind, Duration duration) {
        physics.arrivingFiles.add(Physics.circuit(kind));
        agenda.finish(duration.toNanos(), () -> physics.arrivingFiles.remove(Physics.circuit(kind)));
    }

    /** A prepared key appears. */
    void prepare(ProofKind kind) {
        physics.preparedFiles.add(Physics.circuit(kind));
        changeFiles(kind);
    }

    /** Does what the engine does when it finds other files than it has loaded. */
    void changeFiles(ProofKind kind) {
        post(new Event.FilesChanged(Physics.circuit(kind)));
        proveSamples();
    }

    /** Sends the samples that are due, as the engine does from time to time. */
    void proveSamples() {
        for (CircuitId circuit : scheduler.needingSample()) {
            Priority priority = circuit.kind() == ProofKind.WINNING_POST ? Priority.CRITICAL : Priority.NORMAL;
            submit("sample-" + circuit, "sample-" + circuit, circuit.kind(), priority, Submission.Origin.WARM_UP);
        }
    }

    /** What is wrong with a circuit, as far as its jobs have shown. */
    Optional<CircuitFault.Kind> fault(ProofKind kind) {
        return scheduler
                .circuits
                .of(Physics.circuit(kind))
                .fault(Availability.UNKNOWN)
                .map(CircuitFault::kind);
    }

    void post(Event event) {
        trace.accept(event);
        ask(_ -> {
            scheduler.handle(event);
            return event;
        });
    }

    Snapshot snapshot() {
        return scheduler.snapshot(
                new Readings(Map.of(), Map.of(), Availability.UNKNOWN, Map.of(), true, List.of(), Instant.EPOCH));
    }

    List<CircuitId> loaded() {
        return snapshot().keys().stream().map(Snapshot.KeyStatus::circuit).toList();
    }

    <T> List<T> notices(Class<T> type) {
        return notices.stream().filter(type::isInstance).map(type::cast).toList();
    }

    void runUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertTrue(agenda.now() < END_OF_TIME.toNanos(), "it never ends");
            assertTrue(
                    agenda.working() || (host.jobs.isEmpty() && openRequests == 0) || waitsForATick(),
                    "work waits, and nothing runs");
            agenda.runNext();
        }
    }

    void runFor(Duration duration) {
        long end = agenda.now() + duration.toNanos();
        agenda.after(duration, () -> {});
        runUntil(() -> agenda.now() >= end);
    }

    void settle() {
        runUntil(() -> !agenda.working() && host.jobs.isEmpty() && openRequests == 0);
    }

    /** Stops, and checks that every caller has its answer and that every byte has come back. */
    void stop() {
        post(new Event.Stop());
        settle();
        assertEquals(Map.of(), waiting);
        assertEquals(Map.of(), host.buffers);
        cards.forEach(card -> assertEquals(Map.of(), card.keys));
        assertEquals(config.reservedBytes(), snapshot().memory().usedBytes());
        assertEquals(1, notices(Command.Stopped.class).size());
    }

    /** Such work is tried again at a tick, also if its obstacle has gone since the last answer. */
    private boolean waitsForATick() {
        Snapshot now = snapshot();
        return scheduler.circuits.keys().stream().anyMatch(key -> key.shortage() != null)
                || now.jobs().stream().anyMatch(job -> job.waitingFor() == Snapshot.Wait.CIRCUIT);
    }

    private void tick() {
        post(new Event.Tick());
        agenda.after(TICK, this::tick);
    }

    private <T> T ask(Function<Scheduler, T> question) {
        scheduler.setTime(agenda.now());
        T answer = question.apply(scheduler);
        List<Command> commands = scheduler.advance();
        for (Command command : commands) {
            trace.accept(command);
            switch (command) {
                case Command.ForHost forHost -> host.accept(forHost);
                case Command.ForCard forCard -> cards.get(forCard.card()).accept(forCard);
                case Command.Notice notice -> hear(notice);
            }
        }
        if (!commands.isEmpty()) {
            checkMemory();
        }
        return answer;
    }

    private Call admit(Submission submission, Admission admission) {
        Call call = new Call(submission, admission);
        admission.result().ifPresentOrElse(result -> answer(call, result), () -> waiting.put(admission.ticket(), call));
        return call;
    }

    private void hear(Command.Notice notice) {
        switch (notice) {
            case Command.Answer answer -> {
                answer(requireNonNull(waiting.remove(answer.ticket()), "an answer for nobody"), answer.result());
                return;
            }
            case Command.JobEnded job -> {
                requireNonNull(host.jobs.remove(job.job()), "a job ended twice");
                host.answers.keySet().removeIf(half -> half.job() == job.job());
                ended.add(job.result());
            }
            case Command.Done _, Command.PreloadDone _, Command.EvictionDone _, Command.RequestFailed _ ->
                assertTrue(--openRequests >= 0, "a request ended twice");
            default -> {}
        }
        notices.add(notice);
    }

    private void answer(Call call, JobResult result) {
        assertNull(call.result);
        call.result = result;
        call.endedAt = agenda.now();
        assertEquals(call.admission.jobId(), result.jobId());
        String expected = IntStream.range(
                        0, Physics.cost(call.submission.kind()).partitions())
                .mapToObj(partition -> SimulatedHost.witness(call.submission.digest(), partition))
                .collect(joining());
        assertEquals(call.completed() ? expected : "", new String(result.proof(), US_ASCII));
    }

    /** Counts what the simulated host and cards really hold, not what the scheduler believes. */
    private void checkMemory() {
        Map<CircuitId, Long> streamed = new HashMap<>();
        for (SimulatedCard card : cards) {
            card.keys.values().forEach(key -> streamed.merge(key.circuit, key.footprint.hostBytes(), Math::max));
            card.checkMemory();
        }
        long used = streamed.values().stream().mapToLong(Long::longValue).sum()
                + host.buffers.values().stream()
                        .filter(memory -> !memory.quarantined)
                        .mapToLong(memory -> memory.bytes)
                        .sum();
        assertTrue(used <= config.workingBytes(), "the memory budget is exceeded");
    }
}
