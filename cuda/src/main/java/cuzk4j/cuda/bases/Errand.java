package cuzk4j.cuda.bases;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Reading that the card's thread has handed to others, in parts. It can be called off without waiting for a disk:
 * readers touch the card only inside {@link #deliver}, and never read there.
 */
final class Errand {
    private final CountDownLatch unfinished;
    private final ReadWriteLock deliveries = new ReentrantReadWriteLock();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean calledOff;

    Errand(int parts) {
        unfinished = new CountDownLatch(parts);
    }

    /** Runs one part, unless there is no point any more. */
    void run(Runnable part) {
        try {
            if (isWanted()) {
                part.run();
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        } finally {
            unfinished.countDown();
        }
    }

    boolean isWanted() {
        return !calledOff && failure.get() == null;
    }

    /** Runs a short change unless the errand was called off, and tells which. */
    boolean deliver(Runnable change) {
        deliveries.readLock().lock();
        try {
            if (calledOff) {
                return false;
            }
            change.run();
            return true;
        } finally {
            deliveries.readLock().unlock();
        }
    }

    /** Whether all parts are done, after waiting at most so long. Throws what a part met. */
    boolean await(Duration patience) {
        boolean done = false;
        try {
            done = unfinished.await(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return switch (failure.get()) {
            case null -> done;
            case RuntimeException e -> throw e;
            case Throwable e -> throw new IllegalStateException("Cannot read bases", e);
        };
    }

    boolean isRunning() {
        return isWanted() && unfinished.getCount() > 0;
    }

    /** After this, nothing more is delivered. */
    void callOff() {
        deliveries.writeLock().lock();
        try {
            calledOff = true;
        } finally {
            deliveries.writeLock().unlock();
        }
    }
}
