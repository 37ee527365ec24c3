package cuzk4j.cuda.driver;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * Keeps slow driver calls out of urgent work's way. Pinning and mapping memory hold up every launch in the process, and
 * an urgent task makes hundreds. So such work is cut into calls of some milliseconds, which pause while one runs.
 */
public final class SlowCalls {
    private static final ReadWriteLock TURNS = new ReentrantReadWriteLock(true);

    /** The lock only helps latency, so after this long a caller goes on without it: a hung card must not stop the others. */
    private static final long TIMEOUT_MILLIS = 100;

    private SlowCalls() {}

    /** Runs urgent work, after at most the slow calls that are already waiting. */
    public static <T> T without(Supplier<T> urgent) {
        return holding(TURNS.readLock(), urgent);
    }

    static int status(String function, long... arguments) {
        return holding(TURNS.writeLock(), () -> Driver.status(function, arguments));
    }

    private static <T> T holding(Lock lock, Supplier<T> work) {
        boolean held = false;
        try {
            held = lock.tryLock(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try {
            return work.get();
        } finally {
            if (held) {
                lock.unlock();
            }
        }
    }
}
