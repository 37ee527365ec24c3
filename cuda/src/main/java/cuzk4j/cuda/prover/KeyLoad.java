package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.KeyBases;
import cuzk4j.cuda.driver.GrowableBuffer;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.setup.SeededBases;
import cuzk4j.cuda.task.Script;
import cuzk4j.cuda.task.ScriptedTask;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.params.SeededSrs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Loads a key: waits for its memory, uploads its tables, and then computes its bases or has them read. */
public final class KeyLoad implements Task<ProvingKey> {
    /** Adds the steps that make one query's bases from a seed. */
    interface Maker {
        void write(Script script, CudaKey key, SeededBases seeded, Query query);
    }

    private final MemoryManager manager;
    private final KeyRequest request;
    private final List<Query> queries;
    private final Maker maker;
    private @Nullable CudaKey key;
    private @Nullable Script script;
    private boolean reading;
    private long nanos;
    private volatile boolean finished;

    public KeyLoad(MemoryManager manager, KeyRequest request) {
        this(manager, request, Query.PROVING, KeyLoad::keep);
    }

    KeyLoad(MemoryManager manager, KeyRequest request, List<Query> queries, Maker maker) {
        this.manager = manager;
        this.request = request;
        this.queries = queries;
        this.maker = maker;
    }

    @Override
    public boolean step() {
        long start = System.nanoTime();
        if (key == null) {
            key = manager.admit(request);
            if (request.source() instanceof SeededSrs) {
                key.workspace().acquire(this);
            }
        }
        key.card().makeCurrent();
        if (script == null) {
            awaitMemory(key);
        } else if (script.hasNext()) {
            script.runNext();
            key.card().compute().synchronize();
        } else {
            awaitBases(key);
        }
        nanos += System.nanoTime() - start;
        return finished;
    }

    @Override
    public ProvingKey result() {
        if (!finished) {
            throw new IllegalStateException("The key has not been loaded");
        }
        return Objects.requireNonNull(key);
    }

    @Override
    public boolean waitsForDisk() {
        return reading;
    }

    @Override
    public double progress() {
        if (finished || key == null || script == null) {
            return finished ? 1 : 0;
        }
        if (request.source() instanceof SeededSrs) {
            return script.progress();
        }
        return key.isLoaded() ? key.bases().progress() : 0;
    }

    @Override
    public Map<String, Long> stageNanos() {
        return Map.of(TaskStage.LOAD.label(), nanos);
    }

    @Override
    public void close() {
        if (!finished && key != null) {
            key.card().makeCurrentQuietly();
            key.card().compute().drain();
            key.workspace().release(this);
            key.close();
        }
    }

    private void awaitMemory(CudaKey admitted) {
        manager.replan();
        if (admitted.hasAllocation() && admitted.allocation().isDone()) {
            GrowableBuffer.await(admitted.allocation());
            Script steps = new Script();
            admitted.tables().upload(steps, admitted.card());
            if (request.source() instanceof SeededSrs source) {
                compute(steps, admitted, source);
            }
            script = steps;
        } else {
            LockSupport.parkNanos(ScriptedTask.POLL_TIMEOUT.toNanos());
        }
    }

    /** A key is usable with all its bases in the file, but its first passes would be slow. */
    private void awaitBases(CudaKey placed) {
        if (!placed.isLoaded()) {
            placed.markLoaded();
            placed.bases().load();
        }
        reading = !placed.bases().awaitLoad(ScriptedTask.POLL_TIMEOUT);
        if (!reading && (placed.workspace().isUrgent() || manager.scratchHasGrown())) {
            placed.workspace().release(this);
            finished = true;
        } else if (!reading) {
            LockSupport.parkNanos(ScriptedTask.POLL_TIMEOUT.toNanos());
        }
    }

    private void compute(Script script, CudaKey placed, SeededSrs source) {
        SeededBases seeded = new SeededBases(
                placed.card(),
                placed.limits(),
                placed.tables(),
                source,
                placed.workspace().scratch());
        seeded.prepare(script);
        seeded.verifyingKey(script, placed::setVerifyingKey);
        for (Query query : queries) {
            seeded.begin(script, query, placed::setForm);
            maker.write(script, placed, seeded, query);
        }
    }

    private static void keep(Script script, CudaKey key, SeededBases seeded, Query query) {
        for (KeyBases.Missing slab : key.bases().missing(query)) {
            script.add(TaskStage.SETUP, () -> {
                Region points = slab.resident().equals(Region.NONE) ? seeded.staging() : slab.resident();
                seeded.make(query, slab.first(), slab.count(), points);
                slab.keep().accept(points);
            });
        }
    }
}
