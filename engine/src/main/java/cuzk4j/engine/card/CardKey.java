package cuzk4j.engine.card;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.runtime.Failures;
import cuzk4j.engine.runtime.KeyVerifier;
import cuzk4j.engine.runtime.Services;
import cuzk4j.engine.runtime.Timeline;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A circuit's parameters on their way onto one card, or loaded there. It belongs to the card's thread. */
final class CardKey implements CardWork {
    private static final Logger LOG = LoggerFactory.getLogger(CardKey.class);

    final long id;
    final CircuitId circuit;

    /** Any thread may read it. */
    volatile double progress;

    private final int card;
    private final Backend backend;
    private final Services services;
    private @Nullable SrsSource source;
    private @Nullable Task<ProvingKey> load;
    private Timeline.@Nullable Open span;
    private @Nullable ProvingKey key;
    private volatile @Nullable KeyVerifier verifier;

    /** Whether a load is allowed: there is a plan, and no load since then has ended. */
    private boolean planned;

    private boolean loadMoved;
    private boolean moveFailed;

    /** The last of these that the scheduler was told, so that it hears of each move once. */
    private volatile Event.@Nullable Placed placed;

    CardKey(long id, CircuitId circuit, int card, Backend backend, Services services) {
        this.id = id;
        this.circuit = circuit;
        this.card = card;
        this.backend = backend;
        this.services = services;
    }

    Lane lane() {
        return KindPolicy.of(circuit.kind()).lane();
    }

    ProvingKey provingKey() {
        return requireNonNull(key);
    }

    KeyVerifier verifier() {
        return requireNonNull(verifier);
    }

    /** Takes over the source, which it closes with itself. */
    void plan(SrsSource opened) {
        close();
        source = opened;
        Event.Planned plan =
                new Event.Planned(id, backend.plan(circuit.circuit(), opened, lane()), opened.prepared(), takesLane());
        planned = true;
        services.events().accept(plan);
    }

    SrsSource source() {
        return requireNonNull(source);
    }

    boolean takesLane() {
        return source instanceof SeededSrs;
    }

    @Override
    public CardKey key() {
        return this;
    }

    /** Tells the scheduler if the back end has moved the bases, or could not. */
    void reportMoves() {
        if (key != null && placed != null && !moveFailed) {
            key.moveFailure().ifPresent(this::reportMoveFailure);
        }
        if (key != null && placed != null) {
            Event.Placed now = new Event.Placed(id, key.footprint(), key.maxGroup());
            if (!now.equals(placed)) {
                placed = now;
                services.events().accept(now);
            }
        }
    }

    /** Which of a prepared key's two files has stalled is not known, so this names no path. */
    ParameterException stalledFor(Duration duration) {
        return new ParameterException(
                "the disk has delivered nothing of %s for %.1f s".formatted(source(), duration.toMillis() / 1000.0));
    }

    /** What a failure of a task means. If the prepared key is at fault, it is first passed over. */
    Failure blame(Throwable cause) {
        if (cause instanceof ParameterException fault
                && source instanceof PreparedFile file
                && !fault.path().equals(Optional.of(file.original().path()))) {
            services.parameters().rejectPrepared(circuit, file, String.valueOf(fault.getMessage()));
            services.events().accept(new Event.PreparedRejected(circuit));
        }
        return Failures.of(cause);
    }

    /** False if the load has ended, and the scheduler asked to resume it before it heard so. */
    boolean loadable() {
        return planned;
    }

    @Override
    public void begin() {
        span = services.timeline().load(circuit, card);
        load = backend.load(circuit.circuit(), source(), lane());
    }

    @Override
    public boolean step() {
        Task<ProvingKey> task = requireNonNull(load);
        boolean finished = task.step();
        loadMoved = task.progress() > progress;
        progress = task.progress();
        return finished;
    }

    @Override
    public boolean waitsForDisk() {
        return !loadMoved && requireNonNull(load).waitsForDisk();
    }

    /** A load from a seed cannot stay open beside other tasks, and starts again later. */
    void pause() {
        endSpan(Map.of());
        closeLoad();
    }

    @Override
    public void finish() {
        Task<ProvingKey> task = requireNonNull(load);
        ProvingKey loaded = task.result();
        key = loaded;
        planned = false;
        endSpan(task.stageNanos());
        closeLoad();
        SrsSource from = source();
        Event.Placed first = new Event.Placed(id, loaded.footprint(), loaded.maxGroup());
        services.background().execute(() -> {
            services.events().accept(accept(loaded, from, first));
            placed = first;
        });
    }

    @Override
    public Event fail(Throwable cause) {
        planned = false;
        endSpan(Map.of());
        closeLoad();
        return cause instanceof InsufficientMemoryException memory
                ? new Event.NoRoom(id, Failures.of(cause), Math.max(1, memory.shortfall()), memory.isTransient())
                : new Event.KeyFailed(id, blame(cause));
    }

    void close() {
        endSpan(Map.of());
        ProvingKey loaded = key;
        key = null;
        try (BaseFile _ = source instanceof BaseFile file ? file : null;
                loaded) {
            closeLoad();
        }
    }

    /** Runs off the card's thread: a verifier takes a pairing to make, and a seeded key is written to disk. */
    private Event accept(ProvingKey loaded, SrsSource from, Event.Placed first) {
        try {
            verifier = new KeyVerifier(
                    services.parameters().trustedKey(circuit, from, loaded.verifyingKey()), loaded.form());
            return new Event.Loaded(id, first.footprint(), first.maxGroup(), loaded.followsWitness());
        } catch (RuntimeException | Error e) {
            return new Event.KeyFailed(id, Failures.of(e));
        }
    }

    private void reportMoveFailure(RuntimeException cause) {
        moveFailed = true;
        if (Failures.losesCard(cause)) {
            throw cause;
        }
        services.listeners()
                .log(() -> LOG.warn("card {} cannot move the bases of {}: {}", card, circuit, cause.getMessage()));
    }

    private void endSpan(Map<String, Long> deviceNanos) {
        if (span != null) {
            span.end(deviceNanos);
            span = null;
        }
    }

    private void closeLoad() {
        Task<ProvingKey> task = load;
        load = null;
        if (task != null) {
            task.close();
        }
    }
}
