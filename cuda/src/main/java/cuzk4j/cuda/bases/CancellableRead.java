package cuzk4j.cuda.bases;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * A read that several threads carry out in parts. The card's thread can cancel it without waiting for a disk, because
 * the readers touch the card only inside {@link #commit}, and never read a file there.
 */
final class CancellableRead {
    private final CountDownLatch unfinished;
    private final ReadWriteLock commits = new ReentrantReadWriteLock();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private volatile boolean cancelled;

    CancellableRead(int parts) {
        unfinished = new CountDownLatch(parts);
    }

    /** Runs one part, unless the read was cancelled or another part has failed. */
    void run(Runnable part) {
        try {
            if (isActive()) {
                part.run();
            }
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
        } catch (Error e) {
            failure.compareAndSet(null, new IllegalStateException("Cannot read bases", e));
        } finally {
            unfinished.countDown();
        }
    }

    boolean isActive() {
        return !cancelled && failure.get() == null;
    }

    /** Runs a short change unless the read was cancelled, and tells which. */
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

    /** Whether all parts are done, after waiting at most so long. Throws the first failure. */
    boolean await(Duration timeout) {
        boolean done = false;
        try {
            done = unfinished.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
        return done;
    }

    Optional<RuntimeException> failure() {
        return Optional.ofNullable(failure.get());
    }

    boolean isRunning() {
        return isActive() && unfinished.getCount() > 0;
    }

    /** After this, nothing more is committed. */
    void cancel() {
        commits.writeLock().lock();
        try {
            cancelled = true;
        } finally {
            commits.writeLock().unlock();
        }
    }
}
