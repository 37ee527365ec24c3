package cuzk4j.support;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Items that any threads claim and run. After a failure or a cancellation, the rest are skipped. */
public final class ParallelLoop {
    private final int count;
    private final IntConsumer body;
    private final BooleanSupplier cancelled;
    private final AtomicInteger next = new AtomicInteger();
    private final Semaphore finished;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    public ParallelLoop(int count, IntConsumer body, BooleanSupplier cancelled) {
        this.count = count;
        this.body = body;
        this.cancelled = cancelled;
        this.finished = new Semaphore(1 - count);
    }

    /**
     * Runs the items 0 to count - 1 on the caller's thread and on up to {@code helpers} of an executor's. The caller
     * waits only for items that another thread has already begun, so nested loops cannot deadlock.
     */
    public static void forEach(int count, IntConsumer body, Executor executor, int helpers) {
        ParallelLoop loop = new ParallelLoop(count, body, () -> false);
        for (int i = 0; i < Math.min(count - 1, helpers); i++) {
            executor.execute(loop::work);
        }
        loop.work();
        loop.await();
    }

    /** Claims and runs items until none is left. */
    public void work() {
        for (int item = claim(); item < count; item = claim()) {
            run(item);
        }
    }

    public int count() {
        return count;
    }

    /** An item that the caller must run, or at least {@link #count} if none is left. */
    public int claim() {
        return next.getAndIncrement();
    }

    public void run(int item) {
        try {
            if (failure.get() == null) {
                if (cancelled.getAsBoolean()) {
                    throw new CancellationException("the job has ended");
                }
                body.accept(item);
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        } finally {
            finished.release();
        }
    }

    /** Waits for every item, and rethrows the first failure. */
    public void await() {
        finished.acquireUninterruptibly();
        Throwable first = failure.get();
        if (first instanceof Error error) {
            throw error;
        }
        if (first instanceof RuntimeException exception) {
            throw exception;
        }
    }
}
