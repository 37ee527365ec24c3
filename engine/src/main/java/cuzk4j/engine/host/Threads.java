package cuzk4j.engine.host;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The engine's threads are daemons, and are waited for only so long: one that is stuck in a driver must not block an exit. */
public final class Threads {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private Threads() {}

    public static ThreadFactory named(String name) {
        return Thread.ofPlatform().daemon().name("engine-" + name).factory();
    }

    /** As many threads as there are tasks, each ending soon after its last. Tasks after a shutdown are dropped. */
    public static ExecutorService onDemand(String name) {
        return new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                1,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                named(name),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    public static void await(CompletableFuture<Void> done) {
        done.copy()
                .completeOnTimeout(null, TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    public static void await(List<Thread> threads) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        try {
            for (Thread thread : threads) {
                thread.join(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Lets an executor finish what it has. */
    public static void finish(ExecutorService executor) {
        executor.shutdown();
        try {
            executor.awaitTermination(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
