package cuzk4j.engine.runtime;

import cuzk4j.engine.host.Threads;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A thread for output that may block, such as a log or a file. What it cannot keep up with is dropped and counted. */
final class Sink {
    private static final int BACKLOG = 16_384;

    private final ThreadPoolExecutor thread;

    Sink(String name, AtomicLong lost) {
        thread = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(BACKLOG),
                Threads.named(name),
                (_, _) -> lost.incrementAndGet());
    }

    void offer(Runnable output) {
        thread.execute(output);
    }

    /** Waits for the backlog, but only until a deadline on {@link System#nanoTime}. */
    void close(long deadline) {
        thread.shutdown();
        try {
            thread.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
