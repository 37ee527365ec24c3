package cuzk4j.engine.host;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Items that any threads claim and run. After a failure or a cancellation, the rest are skipped. */
final class ParallelLoop {
    private final int count;
    private final IntConsumer body;
    private final BooleanSupplier cancelled;
    private final AtomicInteger next = new AtomicInteger();
    private final Semaphore finished;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    ParallelLoop(int count, IntConsumer body, BooleanSupplier cancelled) {
        this.count = count;
        this.body = body;
        this.cancelled = cancelled;
        this.finished = new Semaphore(1 - count);
    }

    int count() {
        return count;
    }

    /** An item that the caller must run, or at least {@link #count} if none is left. */
    int claim() {
        return next.getAndIncrement();
    }

    void run(int item) {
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
    void await() {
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
