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
import cuzk4j.groth16.backend.Footprint;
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

/** A circuit's parameters on their way onto one card, or loaded there. It belongs to the card's thread. */
final class CardKey implements CardWork {
    /** The load would take more host memory than the scheduler has allowed. */
    private static final class OverAllowance extends RuntimeException {
        final long bytes;

        OverAllowance(long bytes) {
            this.bytes = bytes;
        }
    }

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

    private long allowedHostBytes;
    private boolean loadMoved;
    private boolean moveFailed;

    /** What the scheduler was last told, so that it hears of each move once. */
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

    /** Takes over the source, which it closes with itself, and tells the scheduler that it loads. Throws if it does not fit. */
    void admit(SrsSource opened, long hostBytes) {
        close();
        source = opened;
        allowedHostBytes = hostBytes;
        Footprint needed = plan();
        allowedHostBytes = needed.hostBytes();
        services.events().accept(new Event.Loading(id, needed, opened.format()));
    }

    SrsSource source() {
        return requireNonNull(source);
    }

    @Override
    public boolean takesLane() {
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

    /** It is not known which of a prepared key's two files has stalled, so the exception has no path. */
    ParameterException stalledFor(Duration duration) {
        return ParameterException.stalled(source().toString(), duration);
    }

    /** What a task's exception means for its jobs. If it names the prepared file, that file is rejected. */
    Failure failureOf(Throwable cause) {
        if (cause instanceof ParameterException fault
                && source instanceof PreparedFile file
                && fault.path().equals(Optional.of(file.path()))) {
            services.parameters().rejectPrepared(circuit, file, String.valueOf(fault.getMessage()));
        }
        return Failures.of(cause);
    }

    @Override
    public void begin() {
        if (takesLane()) {
            plan(); // The loads that it has waited for may have taken its place on the card.
        }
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

    @Override
    public void finish() {
        Task<ProvingKey> task = requireNonNull(load);
        ProvingKey loaded = task.result();
        key = loaded;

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

        endSpan(Map.of());
        closeLoad();
        return switch (cause) {
            case OverAllowance over -> new Event.NeedsHostMemory(id, over.bytes);
            case InsufficientMemoryException memory
            when memory.fitsAlone() || memory.isTransient() ->
                new Event.NoRoom(id, Failures.of(cause), memory.fitsAlone());
            default -> new Event.KeyFailed(id, failureOf(cause));
        };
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

    private Footprint plan() {
        Footprint needed = backend.plan(circuit.circuit(), source(), lane());
        if (needed.hostBytes() > allowedHostBytes) {
            throw new OverAllowance(needed.hostBytes());
        }
        return needed;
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
        services.events().accept(new Event.KeyFailed(id, failureOf(cause)));
    }

    private void endSpan(Map<String, Long> deviceNanos) {
        if (span != null) {
            span.end(deviceNanos);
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
