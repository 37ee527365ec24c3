package cuzk4j.engine;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeTime;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Span;
import cuzk4j.engine.model.Ticket;
import cuzk4j.engine.scheduler.Submission;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Verifier;
import cuzk4j.math.Workers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A real engine with its threads, and all that its listeners heard. */
final class Rig implements EngineListener, AutoCloseable {
    static final CircuitId POREP = CircuitId.parse("porep-2k");
    static final CircuitId SNAP = CircuitId.parse("snap-2k");
    static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    static final CircuitId WINNING = CircuitId.parse("winning-2k");
    static final long GIB = 1L << 30;

    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    final FakeTime time = new FakeTime();
    final Engine engine;
    final List<Span> started = new CopyOnWriteArrayList<>();
    final List<Span> ended = new CopyOnWriteArrayList<>();
    final List<JobResult> results = new CopyOnWriteArrayList<>();
    final CompletableFuture<String> fatal = new CompletableFuture<>();

    private final ParameterStore store;

    /** The engine is not yet started. */
    Rig(EngineConfig config, ParameterStore store, List<CardSpec> cards) {
        this.store = store;
        engine = new Engine(config, cards, store, time);
        engine.addListener(this);
    }

    static Rig started(EngineConfig config, ParameterStore store, FakeCard... cards) {
        Rig rig =
                new Rig(config, store, Arrays.stream(cards).map(FakeCard::spec).toList());
        get(rig.engine.start());
        return rig;
    }

    static EngineConfig config() {
        return new EngineConfig(16 * GIB, 2).with(Setting.DIGEST_CACHE, Optional.empty());
    }

    static ProofRequest sample(CircuitId circuit, long seed) {
        return Samples.request(
                circuit.kind(), circuit.defaultRegisteredProof(), new SampleOptions(1, 1000, 1, seed), Workers.SERIAL);
    }

    static <T> T get(CompletableFuture<T> future) {
        return future.copy().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
    }

    static void until(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for the condition")
                    .isPositive();
            LockSupport.parkNanos(2_000_000);
        }
    }

    static Failure failure(Ticket ticket) {
        return Objects.requireNonNull(get(ticket.result()).failure(), "the job completed");
    }

    Ticket prove(String id, ProofRequest request) {
        return engine.prove(id, Priority.defaultFor(request.kind()), request, Submission.NO_CONNECTION);
    }

    /** Proves a sample, and checks the answer. */
    JobResult proveSample(CircuitId circuit, long seed) {
        ProofRequest request = sample(circuit, seed);
        return assertProves(prove(circuit + "-" + seed, request), request);
    }

    JobResult assertProves(Ticket ticket, ProofRequest request) {
        JobResult result = get(ticket.result());
        assertThat(result.failure()).isNull();
        Statement statement = Statements.decode(request);
        assertThat(result.proof()).hasSize(Proof.BYTES * statement.partitions());
        Verifier verifier = new Verifier(store.verifyingKey(statement.circuitId()));
        for (int k = 0; k < statement.partitions(); k++) {
            Proof proof = Proof.fromBytes(Arrays.copyOfRange(result.proof(), k * Proof.BYTES, (k + 1) * Proof.BYTES));
            assertThat(verifier.verify(proof, statement.publicInputs(k))).isTrue();
        }
        return result;
    }

    Snapshot.Counts counts(CircuitId circuit) {
        return Objects.requireNonNull(engine.snapshot().kinds().get(circuit.kind()));
    }

    /** The only card's key of this circuit, once it is loaded. */
    Optional<Snapshot.KeyStatus> key(CircuitId circuit) {
        return engine.snapshot().keys().stream()
                .filter(key -> key.loaded() && key.circuit().equals(circuit))
                .findAny();
    }

    Snapshot.CardStatus firstCard() {
        return engine.snapshot().cards().getFirst();
    }

    List<CircuitId> loaded() {
        return engine.snapshot().keys().stream()
                .filter(Snapshot.KeyStatus::loaded)
                .map(Snapshot.KeyStatus::circuit)
                .toList();
    }

    @Override
    public void spanStarted(Span span) {
        started.add(span);
    }

    @Override
    public void spanEnded(Span span) {
        ended.add(span);
    }

    @Override
    public void jobEnded(JobResult result) {
        results.add(result);
    }

    @Override
    public void fatal(String reason) {
        fatal.complete(reason);
    }

    @Override
    public void close() {
        engine.close();
    }
}
