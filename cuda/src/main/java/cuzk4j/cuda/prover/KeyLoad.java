package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.KeyBases;
import cuzk4j.cuda.driver.Extent;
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

    private final Arranger arranger;
    private final KeyOrder order;
    private final List<Query> queries;
    private final Maker maker;
    private @Nullable CudaKey key;
    private @Nullable List<Script.Step> steps;
    private int next;
    private boolean reading;
    private long nanos;
    private volatile boolean finished;

    public KeyLoad(Arranger arranger, KeyOrder order) {
        this(arranger, order, Query.PROVING, KeyLoad::keep);
    }

    KeyLoad(Arranger arranger, KeyOrder order, List<Query> queries, Maker maker) {
        this.arranger = arranger;
        this.order = order;
        this.queries = queries;
        this.maker = maker;
    }

    @Override
    public boolean step() {
        long start = System.nanoTime();
        if (key == null) {
            key = arranger.admit(order);
            if (order.source() instanceof SeededSrs) {
                key.workspace().claim(this);
            }
        }
        key.card().enter();
        if (steps == null) {
            awaitMemory(key);
        } else if (next < steps.size()) {
            steps.get(next++).work().run();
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
        if (finished || key == null || steps == null) {
            return finished ? 1 : 0;
        }
        if (order.source() instanceof SeededSrs) {
            return (double) next / steps.size();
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
            key.card().enterQuietly();
            key.card().compute().drain();
            key.workspace().release(this);
            key.close();
        }
    }

    private void awaitMemory(CudaKey admitted) {
        arranger.settle();
        if (admitted.isGranted() && admitted.grant().isDone()) {
            Extent.await(admitted.grant());
            Script script = new Script();
            admitted.tables().upload(script, admitted.card());
            if (order.source() instanceof SeededSrs source) {
                compute(script, admitted, source);
            }
            steps = script.steps();
        } else {
            LockSupport.parkNanos(ScriptedTask.PATIENCE.toNanos());
        }
    }

    /** A key is usable with all its bases in the file, but its first passes would be slow. */
    private void awaitBases(CudaKey placed) {
        if (!placed.isLoaded()) {
            placed.markLoaded();
            arranger.fill(placed);
        }
        reading = !placed.bases().awaitFill(ScriptedTask.PATIENCE);
        if (!reading && (placed.workspace().isUrgent() || arranger.scratchIsSettled())) {
            placed.workspace().release(this);
            finished = true;
        } else if (!reading) {
            LockSupport.parkNanos(ScriptedTask.PATIENCE.toNanos());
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
        for (KeyBases.Wanted block : key.bases().wanted(query)) {
            script.add(TaskStage.SETUP, () -> {
                Region points = block.resident().equals(Region.NONE) ? seeded.staging() : block.resident();
                seeded.make(query, block.first(), block.count(), points);
                block.keep().accept(points);
            });
        }
    }
}
