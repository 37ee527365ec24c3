package cuzk4j.bridges.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Waits for outcomes, with a limit that only a hang reaches. */
public final class Eventually {
    public static final Duration PATIENCE = Duration.ofMinutes(4);

    private Eventually() {}

    public static void until(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime()).as("time left").isPositive();
            Thread.sleep(5);
        }
    }

    public static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
        return Objects.requireNonNull(queue.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS), "nothing came in time");
    }
}
