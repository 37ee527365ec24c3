package cuzk4j.engine.params;

import cuzk4j.engine.host.Threads;
import cuzk4j.groth16.ParameterException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Puts a time limit on a read. A disk that hangs cannot be interrupted, so the read is left behind on its own thread. */
final class TimedRead {
    private TimedRead() {}

    /**
     * Returns what the read returns, or throws what it throws.
     *
     * @param discard gets a result that comes too late
     */
    static <T> T run(String file, Duration limit, Supplier<T> read, Consumer<T> discard) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(
                read, task -> Threads.named("open").newThread(task).start());
        try {
            return result.copy()
                    .orTimeout(limit.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof TimeoutException) {
                var _ = result.thenAccept(discard);
                throw ParameterException.stalled(file, limit);
            }
            throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
        }
    }
}
