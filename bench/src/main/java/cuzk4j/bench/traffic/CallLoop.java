package cuzk4j.bench.traffic;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** Keeps a number of calls in flight, as that many Curio tasks would. The first failure stops new calls. */
public final class CallLoop {
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger finished = new AtomicInteger();
    private final CompletableFuture<Void> done;
    private volatile boolean stopped;

    /** Starts to run {@code call} for the numbers below {@code count}. */
    public CallLoop(int count, int concurrency, IntConsumer call) {
        done = CompletableFuture.allOf(Stream.generate(
                        () -> CompletableFuture.runAsync(() -> work(count, call), Thread::startVirtualThread))
                .limit(Math.min(count, concurrency))
                .toArray(CompletableFuture<?>[]::new));
    }

    private void work(int count, IntConsumer call) {
        try {
            for (int number = next.getAndIncrement(); number < count && !stopped; number = next.getAndIncrement()) {
                call.accept(number);
                finished.incrementAndGet();
            }
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    public int finished() {
        return finished.get();
    }

    /** Starts no more calls. */
    void stop() {
        stopped = true;
    }

    /** Completes when the last call has ended, and fails if one did. */
    public CompletableFuture<Void> done() {
        return done;
    }
}
