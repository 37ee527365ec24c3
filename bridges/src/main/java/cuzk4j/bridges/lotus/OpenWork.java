package cuzk4j.bridges.lotus;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Counts calls from their first byte until the miner has their result. */
final class OpenWork {
    /** A result frees a slot, and the miner then sends a task that was waiting for it, even to a disabled worker. */
    static final Duration FOLLOW_UP = Duration.ofSeconds(2);

    private int open;
    private long quietFrom = System.nanoTime();

    synchronized void begin() {
        open++;
    }

    synchronized void end() {
        open--;
        quietFrom = System.nanoTime() + FOLLOW_UP.toNanos();
        notifyAll();
    }

    synchronized void awaitQuiet() throws InterruptedException {
        while (open > 0 || quietFrom - System.nanoTime() > 0) {
            if (open > 0) {
                wait();
            } else {
                TimeUnit.NANOSECONDS.timedWait(this, quietFrom - System.nanoTime());
            }
        }
    }
}
