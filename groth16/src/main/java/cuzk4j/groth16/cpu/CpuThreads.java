package cuzk4j.groth16.cpu;

import cuzk4j.math.Workers;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/** The CPU back end's "device": its workers, and how long they have been at it. */
final class CpuThreads {
    static final int COUNT = Runtime.getRuntime().availableProcessors();

    private final Workers workers;
    private final AtomicLong busyNanos = new AtomicLong();

    CpuThreads(Workers workers) {
        this.workers = workers;
    }

    /** Runs the body once for each processor, but at most {@code limit} times, and returns the time that passed. */
    long runEach(int limit, IntConsumer body) {
        long start = System.nanoTime();
        workers.forEach(Math.min(limit, COUNT), body);
        long nanos = System.nanoTime() - start;
        busyNanos.addAndGet(nanos);
        return nanos;
    }

    long busyNanos() {
        return busyNanos.get();
    }
}
