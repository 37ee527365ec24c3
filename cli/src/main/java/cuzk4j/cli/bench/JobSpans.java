package cuzk4j.cli.bench;

import cuzk4j.cli.report.Run;
import cuzk4j.cli.session.Session;
import cuzk4j.engine.Engine;
import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The spans of a daemon in this process, by job. Of a running daemon it knows nothing, and stays empty. */
final class JobSpans implements EngineListener {
    private static final int CLOCK_READINGS = 5;

    private final Map<String, List<Span>> open = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<List<Span>>> ended = new ConcurrentHashMap<>();
    private boolean listening;

    /** The {@link System#nanoTime} from which the engine counts. */
    private long origin;

    static JobSpans of(Session session) {
        JobSpans timeline = new JobSpans();
        session.engine().ifPresent(engine -> {
            timeline.listening = true;
            timeline.origin = Stream.generate(() -> latestOrigin(engine))
                    .limit(CLOCK_READINGS)
                    .min(Long::compare)
                    .orElseThrow();
            engine.addListener(timeline);
        });
        return timeline;
    }

    /** Too late by the time that the answer took, which for a first snapshot can be long. */
    private static long latestOrigin(Engine engine) {
        long uptime = engine.snapshot().uptime().toNanos();
        return System.nanoTime() - uptime;
    }

    @Override
    public void spanEnded(Span span) {
        open.computeIfAbsent(span.jobId(), _ -> new ArrayList<>()).add(span);
    }

    @Override
    public void jobEnded(JobResult result) {
        List<Span> spans = open.remove(result.jobId());
        ending(result.jobId()).complete(spans == null ? List.of() : spans);
    }

    private CompletableFuture<List<Span>> ending(String jobId) {
        return ended.computeIfAbsent(jobId, _ -> new CompletableFuture<>());
    }

    /** The caller can have its answer before the listeners have heard of it, so this may wait a moment. */
    private Stream<Span> spans(Call call) {
        return listening ? ending(call.answer().getJobId()).join().stream() : Stream.empty();
    }

    /** The mean time that the jobs spent in a stage, summed over their partitions. */
    OptionalDouble meanSeconds(List<Call> calls, Span.Stage stage) {
        return calls.stream()
                .filter(_ -> listening)
                .mapToDouble(call -> spans(call)
                                .filter(span -> span.stage() == stage)
                                .mapToLong(Span::nanos)
                                .sum()
                        / 1e9)
                .average();
    }

    /** The seconds from the sending of a call until any of these stages began. */
    OptionalDouble secondsUntil(Call call, Span.Stage... stages) {
        return spans(call)
                .filter(span -> List.of(stages).contains(span.stage()))
                .mapToDouble(span -> (origin + span.startNanos() - call.sent()) / 1e9)
                .min();
    }

    /** One row for each partition, with the jobs in the order in which they were sent. */
    List<Run.Span> waterfall(List<Call> calls) {
        long start = calls.stream().mapToLong(Call::sent).min().orElse(0);
        return calls.stream()
                .sorted(Comparator.comparingLong(Call::sent))
                .flatMap(call -> listening ? bars(call, start) : Stream.of(wholeCall(call, start)))
                .toList();
    }

    private Stream<Run.Span> bars(Call call, long start) {
        return spans(call)
                .sorted(Comparator.comparingInt(Span::partition).thenComparingLong(Span::startNanos))
                .map(span -> new Run.Span(
                        Workload.shortName(span.jobId()) + " / " + Math.max(0, span.partition()),
                        span.stage().name().toLowerCase(Locale.ROOT),
                        (origin + span.startNanos() - start) / 1e9,
                        (origin + span.endNanos() - start) / 1e9));
    }

    private static Run.Span wholeCall(Call call, long start) {
        return new Run.Span(
                Workload.shortName(call.answer().getJobId()),
                "call",
                (call.sent() - start) / 1e9,
                (call.answered() - start) / 1e9);
    }
}
