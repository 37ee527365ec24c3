package cuzk4j.bench;

import cuzk.control.v1.ProcessReport;
import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Report.MemorySample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Follows the resident memory of one process. */
final class MemorySampler implements AutoCloseable {
    private static final long PERIOD_MILLIS = 200;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("memory-sampler").daemon().factory());
    private final List<MemorySample> samples = new ArrayList<>();
    private final long origin = System.nanoTime();
    private final Supplier<Optional<ProcessReport>> process;
    private long recentPeak;

    /** @param process empty while nothing is known of it */
    MemorySampler(Supplier<Optional<ProcessReport>> process) {
        this.process = process;
    }

    void start() {
        var _ = timer.scheduleWithFixedDelay(this::sample, 0, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    private synchronized Optional<ProcessReport> sample() {
        Optional<ProcessReport> status = process.get();
        status.ifPresent(now -> {
            samples.add(new MemorySample(Measurement.secondsSince(origin), now.getResidentBytes()));
            recentPeak = Math.max(recentPeak, now.getResidentBytes());
        });
        return status;
    }

    synchronized List<MemorySample> samples() {
        return List.copyOf(samples);
    }

    /** The highest sample since the last call, and the kernel's own high-water mark if it keeps one. */
    synchronized List<Figure> peaks() {
        long mark = sample().map(ProcessReport::getPeakResidentBytes).orElse(0L);
        List<Figure> peaks = List.of(
                Figure.bytes("resident memory, this run", recentPeak), Figure.bytes("resident memory, VmHWM", mark));
        recentPeak = 0;
        return known(peaks);
    }

    /** The most since the start, by the samples or by the kernel's mark. */
    synchronized List<Figure> highest() {
        long mark = sample().map(ProcessReport::getPeakResidentBytes).orElse(0L);
        long most = samples.stream().mapToLong(MemorySample::bytes).reduce(mark, Math::max);
        return known(List.of(Figure.bytes("resident memory, most", most)));
    }

    private static List<Figure> known(List<Figure> figures) {
        return figures.stream().filter(figure -> figure.value() > 0).toList();
    }

    @Override
    public void close() {
        timer.close();
    }
}
