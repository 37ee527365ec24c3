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
 * readers touch the card only inside {@link #commit}, and never read there.
 */
final class CancellableRead {
    private final CountDownLatch unfinished;
    private final ReadWriteLock commits = new ReentrantReadWriteLock();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean cancelled;

    CancellableRead(int parts) {
        unfinished = new CountDownLatch(parts);
    }

    /** Runs one part, unless there is no point any more. */
    void run(Runnable part) {
        try {
            if (isActive()) {
                part.run();
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        } finally {
            unfinished.countDown();
        }
    }

    boolean isActive() {
        return !cancelled && failure.get() == null;
    }

    /** Runs a short change unless the read was called off, and tells which. */
    boolean commit(Runnable change) {
        commits.readLock().lock();
        try {
            if (cancelled) {
                return false;
            }
            change.run();
            return true;
        } finally {
            commits.readLock().unlock();
        }
    }

    /** Whether all parts are done, after waiting at most so long. Throws what a part met. */
    boolean await(Duration timeout) {
        boolean done = false;
        try {
            done = unfinished.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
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
        return isActive() && unfinished.getCount() > 0;
    }

    /** After this, nothing more is delivered. */
    void cancel() {
        commits.writeLock().lock();
        try {
            cancelled = true;
        } finally {
            commits.writeLock().unlock();
        }
    }
}
