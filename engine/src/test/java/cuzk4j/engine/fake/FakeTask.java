package cuzk4j.engine.fake;

import cuzk4j.groth16.backend.Task;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes time in short steps, and computes its result in the last. */
final class FakeTask<T> implements Task<T> {
    private static final long STEP_NANOS = 2_000_000;

    private final String stage;
    private final long nanos;
    private final BooleanSupplier mayAdvance;
    private final BooleanSupplier diskStalled;
    private final Supplier<T> outcome;
    private final Runnable onClose;
    private long spent;
    private boolean closed;
    private volatile @Nullable T result;

    /** Each step first asks {@code mayAdvance}, which may also block or throw. */
    FakeTask(
            String stage,
            Duration duration,
            BooleanSupplier mayAdvance,
            BooleanSupplier diskStalled,
            Supplier<T> outcome,
            Runnable onClose) {
        this.stage = stage;
        this.nanos = duration.toNanos();
        this.mayAdvance = mayAdvance;
        this.diskStalled = diskStalled;
        this.outcome = outcome;
        this.onClose = onClose;
    }

    boolean finished() {
        return result != null;
    }

    @Override
    public boolean step() {
        if (closed || finished()) {
            throw new IllegalStateException("a step after the end");
        }
        if (!mayAdvance.getAsBoolean() || waitsForDisk()) {
            LockSupport.parkNanos(STEP_NANOS);
            return false;
        }
        long start = System.nanoTime();
        if (spent < nanos) {
            LockSupport.parkNanos(Math.min(STEP_NANOS, nanos - spent));
        } else {
            result = outcome.get();
        }
        spent += System.nanoTime() - start;
        return finished();
    }

    @Override
    public T result() {
        T value = result;
        if (value == null) {
            throw new IllegalStateException("the task has not finished");
        }
        return value;
    }

    @Override
    public boolean waitsForDisk() {
        return diskStalled.getAsBoolean();
    }

    @Override
    public double progress() {
        return Math.min(1, spent / (nanos + 1.0));
    }

    @Override
    public Map<String, Long> stageNanos() {
        return Map.of(stage, spent);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            onClose.run();
        }
    }
}
