package cuzk4j.cli.bench;

import cuzk4j.cli.report.Figure;
import cuzk4j.cli.report.Report.MemorySample;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Follows this process's resident memory. */
final class MemorySampler implements AutoCloseable {
    private static final long PERIOD_MILLIS = 200;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("memory-sampler").daemon().factory());
    private final List<MemorySample> samples = new ArrayList<>();
    private final long origin = System.nanoTime();
    private long recentPeak;

    void start() {
        var _ = timer.scheduleWithFixedDelay(this::sample, 0, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    private synchronized void sample() {
        long bytes = ProcessStatus.now().residentBytes();
        samples.add(new MemorySample(Measurement.secondsSince(origin), bytes));
        recentPeak = Math.max(recentPeak, bytes);
    }

    synchronized List<MemorySample> samples() {
        return List.copyOf(samples);
    }

    /** The highest sample since the last call, and the kernel's own high-water mark if it keeps one. */
    synchronized List<Figure> peaks() {
        sample();
        Figure sampled = Figure.bytes("resident memory, this run", recentPeak);
        recentPeak = 0;
        long mark = ProcessStatus.now().peakResidentBytes();
        return mark == 0 ? List.of(sampled) : List.of(sampled, Figure.bytes("resident memory, VmHWM", mark));
    }

    @Override
    public void close() {
        timer.close();
    }
}
