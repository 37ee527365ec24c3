package cuzk4j.engine.card;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Treatment;
import cuzk4j.engine.runtime.Failures;
import cuzk4j.engine.runtime.Judge;
import cuzk4j.engine.runtime.Services;
import cuzk4j.engine.runtime.Timeline;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A circuit's parameters on their way onto one card, or loaded there. It belongs to the card's thread. */
final class CardKey implements Stepping {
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
    private volatile @Nullable Judge judge;

    /** Whether a load is allowed: there is a plan, and no load since then has ended. */
    private boolean planned;

    CardKey(long id, CircuitId circuit, int card, Backend backend, Services services) {
        this.id = id;
        this.circuit = circuit;
        this.card = card;
        this.backend = backend;
        this.services = services;
    }

    Lane lane() {
        return Treatment.of(circuit.kind()).lane();
    }

    ProvingKey provingKey() {
        return requireNonNull(key);
    }

    Judge judge() {
        return requireNonNull(judge);
    }

    /** Takes over the source, which it closes with itself. */
    void plan(SrsSource opened) {
        close();
        source = opened;
        Event.Planned plan = new Event.Planned(id, backend.plan(circuit.circuit(), opened, lane()));
        planned = true;
        services.events().accept(plan);
    }

    /** False if the load has ended, and the scheduler asked to resume it before it heard so. */
    boolean loadable() {
        return planned;
    }

    @Override
    public void begin() {
        span = services.timeline().load(circuit, card);
        if (load == null) {
            load = backend.load(circuit.circuit(), requireNonNull(source), lane());
        }
    }

    @Override
    public boolean step() {
        Task<ProvingKey> task = requireNonNull(load);
        boolean finished = task.step();
        progress = task.progress();
        return finished;
    }

    /** A load from a seed cannot stay open beside other tasks, and starts again later. */
    void pause() {
        endSpan(Map.of());
        if (source instanceof SeededSrs) {
            closeLoad();
        }
    }

    @Override
    public void finish() {
        Task<ProvingKey> task = requireNonNull(load);
        ProvingKey loaded = task.result();
        key = loaded;
        planned = false;
        endSpan(task.stageNanos());
        closeLoad();
        SrsSource from = requireNonNull(source);
        services.background().execute(() -> services.events().accept(accept(loaded, from)));
    }

    @Override
    public Event fail(Throwable cause) {
        planned = false;
        endSpan(Map.of());
        closeLoad();
        return new Event.KeyFailed(id, Failures.of(cause));
    }

    void close() {
        endSpan(Map.of());
        ProvingKey loaded = key;
        key = null;
        try (ParameterFile _ = source instanceof ParameterFile file ? file : null;
                loaded) {
            closeLoad();
        }
    }

    /** Runs off the card's thread: a verifier takes a pairing to make, and a seeded key is written to disk. */
    private Event accept(ProvingKey loaded, SrsSource from) {
        try {
            judge = new Judge(services.parameters().trustedKey(circuit, from, loaded.verifyingKey()));
            return new Event.Loaded(id, loaded.footprint(), loaded.maxGroup());
        } catch (RuntimeException | Error e) {
            return new Event.KeyFailed(id, Failures.of(e));
        }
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
