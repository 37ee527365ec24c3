package cuzk4j.support;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The monotonic time by which periods, back-offs and grace times pass. Tests give one that they can move forward. */
public interface TimeSource {
    TimeSource SYSTEM = new TimeSource() {
        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public boolean await(TimedWait event, Duration limit) throws InterruptedException {
            return event.await(limit.toNanos(), TimeUnit.NANOSECONDS);
        }
    };

    /** Such as {@link CountDownLatch#await(long, TimeUnit)}. */
    interface TimedWait {
        boolean await(long limit, TimeUnit unit) throws InterruptedException;
    }

    long nanoTime();

    /** Returns whether the event came within the limit. */
    boolean await(TimedWait event, Duration limit) throws InterruptedException;

    default void sleep(Duration duration) throws InterruptedException {
        await(new CountDownLatch(1)::await, duration);
    }

    /** Completes when the delay has passed, on a virtual thread of its own. */
    default CompletableFuture<Void> after(Duration delay) {
        CompletableFuture<Void> passed = new CompletableFuture<>();
        Thread.startVirtualThread(() -> {
            try {
                sleep(delay);
                passed.complete(null);
            } catch (InterruptedException e) {
                passed.completeExceptionally(e);
            }
        });
        return passed;
    }
}
