package cuzk4j.bridges.lotus;

import cuzk4j.support.TimeSource;
import java.time.Duration;

/** Counts calls from their first byte until the miner has their result. */
final class OpenWork {
    /** A result frees a slot, and the miner then sends a task that was waiting for it, even to a disabled worker. */
    static final Duration FOLLOW_UP = Duration.ofSeconds(2);

    private final TimeSource time;
    private int open;
    private long quietFrom;

    OpenWork(TimeSource time) {
        this.time = time;
        quietFrom = time.nanoTime();
    }

    synchronized void begin() {
        open++;
    }

    synchronized void end() {
        open--;
        quietFrom = time.nanoTime() + FOLLOW_UP.toNanos();
        notifyAll();
    }

    synchronized void awaitQuiet() throws InterruptedException {
        while (open > 0 || quietFrom - time.nanoTime() > 0) {
            if (open > 0) {
                wait();
            } else {
                time.await(
                        (limit, unit) -> {
                            unit.timedWait(this, limit);
                            return true;
                        },
                        Duration.ofNanos(quietFrom - time.nanoTime()));
            }
        }
    }
}
