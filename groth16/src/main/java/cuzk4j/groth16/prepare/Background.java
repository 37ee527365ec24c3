package cuzk4j.groth16.prepare;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A thread that runs one job at a time beside the caller's. Closing waits for the last one. */
final class Background implements AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("prepare-files").factory());
    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

    /** Waits for the job before, and starts this one. */
    void start(Runnable job) {
        await();
        last = CompletableFuture.runAsync(job, thread);
    }

    /** Waits for the last job, and throws what it threw. */
    void await() {
        join(last);
    }

    /** The future's result, or else what its work threw. */
    static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        thread.close();
    }
}
