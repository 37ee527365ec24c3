package cuzk4j.support;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * A rate limit that any number of reading threads share. Each waits until the bytes before its own are paid for. A new
 * rate cancels all debt, and frees those that wait.
 */
public final class ReadThrottle {
    public static final ReadThrottle UNLIMITED = new ReadThrottle(() -> 0);

    private static final long LONGEST_SLEEP_NANOS = 50_000_000;

    private final LongSupplier rate;
    private final LongSupplier clock;
    private final LongConsumer sleep;
    private long bookedRate;
    private long paidAt;

    /** {@code rate} gives the bytes a second at each moment, or 0 for no limit. */
    public ReadThrottle(LongSupplier rate) {
        this(rate, System::nanoTime, LockSupport::parkNanos);
    }

    /** With a clock and a sleep in nanoseconds. */
    ReadThrottle(LongSupplier rate, LongSupplier clock, LongConsumer sleep) {
        this.rate = rate;
        this.clock = clock;
        this.sleep = sleep;
        paidAt = clock.getAsLong();
    }

    /** Waits until so many bytes may be read, or until the read is cancelled. */
    public void acquire(long bytes, BooleanSupplier cancelled) {
        long limit = rate.getAsLong();
        sleepUntil(book(limit, bytes), limit, cancelled);
    }

    /** The same for background work, which gets only the part of the rate that other readers leave. */
    public void acquireSpare(long bytes, BooleanSupplier cancelled) {
        while (!cancelled.getAsBoolean()) {
            long limit = rate.getAsLong();
            long free;
            synchronized (this) {
                free = book(limit, 0);
                if (free - clock.getAsLong() <= 0) {
                    book(limit, bytes);
                    return;
                }
            }
            sleepUntil(free, limit, cancelled);
        }
    }

    /** Returns when the read may begin. */
    private synchronized long book(long limit, long bytes) {
        long now = clock.getAsLong();
        long start = limit != bookedRate || paidAt - now < 0 ? now : paidAt;
        bookedRate = limit;
        paidAt = start + (limit == 0 ? 0 : (long) (1e9 * bytes / limit));
        return start;
    }

    private void sleepUntil(long due, long limit, BooleanSupplier cancelled) {
        long left;
        while ((left = due - clock.getAsLong()) > 0 && rate.getAsLong() == limit && !cancelled.getAsBoolean()) {
            sleep.accept(Math.min(left, LONGEST_SLEEP_NANOS));
        }
    }
}
