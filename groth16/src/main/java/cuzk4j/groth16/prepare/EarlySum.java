package cuzk4j.groth16.prepare;

import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.support.ParallelLoop;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The side of a {@link RandomCheck} that needs only the original, computed while the derivation leaves the host idle. It
 * has threads of its own, since they mostly wait for their turn on the card.
 */
final class EarlySum implements AutoCloseable {
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

    private final ExecutorService pool = Executors.newFixedThreadPool(
            THREADS, Thread.ofPlatform().daemon().name("prepare-check-", 0).factory());
    private final CompletableFuture<G1> sum;
    private volatile boolean stopped;

    EarlySum(RandomCheck check) {
        Workers workers = (count, body) -> ParallelLoop.forEach(count, body, pool, THREADS - 1);
        sum = CompletableFuture.supplyAsync(() -> check.plainSide(workers, _ -> requireWanted()), pool);
    }

    G1 await() {
        return Background.join(sum);
    }

    /** Stops the work, and returns when it has stopped. */
    @Override
    public void close() {
        stopped = true;
        sum.exceptionally(_ -> G1.INFINITY).join();
        pool.close();
    }

    private void requireWanted() {
        if (stopped) {
            throw new CancellationException();
        }
    }
}
