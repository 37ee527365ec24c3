package cuzk4j.bench;

import cuzk.control.v1.ProcessReport;
import cuzk.trace.v1.EndedSpan;
import cuzk.trace.v1.GetTraceRequest;
import cuzk.trace.v1.Trace;
import cuzk4j.bench.report.Run;
import cuzk4j.bench.traffic.Call;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.client.DaemonException;
import cuzk4j.command.session.Session;
import cuzk4j.engine.model.Span;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.server.monitor.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Follows a daemon's spans, by job, and its memory. It stays empty for cuzk, and through a balancer. */
final class JobSpans implements AutoCloseable {
    private static final long PERIOD_MILLIS = 200;

    private final Session session;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("trace-follower").daemon().factory());
    private final Map<String, List<EndedSpan>> spans = new HashMap<>();
    private GetTraceRequest next = GetTraceRequest.getDefaultInstance();
    private long lastAsked;
    private volatile Optional<ProcessReport> process = Optional.empty();

    /** The {@link System#nanoTime} from which the daemon counts, too late by the time that its quickest answer took. */
    private long origin;

    private JobSpans(Session session) {
        this.session = session;
    }

    static JobSpans following(Session session) {
        JobSpans timeline = new JobSpans(session);
        // Without spans, a daemon's calls can still be timed.
        var _ = DaemonException.ifOffered(() -> {
            timeline.catchUp();
            timeline.process = Reading.of(session).process();
            return timeline.timer.scheduleWithFixedDelay(
                    timeline::poll, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
        });
        return timeline;
    }

    private void poll() {
        try {
            catchUp();
            process = Reading.of(session).process();
        } catch (DaemonException _) {
            // The measurement's own calls report a daemon that has gone.
            process = Optional.empty();
        }
    }

    private synchronized void catchUp() {
        lastAsked = System.nanoTime();
        Trace trace = session.client().trace(next);
        long latestOrigin = System.nanoTime() - trace.getNowNanos();
        origin = next.hasCursor() ? Math.min(origin, latestOrigin) : latestOrigin;
        next = GetTraceRequest.newBuilder().setCursor(trace.getCursor()).build();
        for (EndedSpan span : trace.getSpansList()) {
            spans.computeIfAbsent(span.getJobId(), _ -> new ArrayList<>()).add(span);
        }
    }

    /** Whether this daemon tells its spans. */
    synchronized boolean isKnown() {
        return next.hasCursor();
    }

    /** The daemon's process, as last heard. */
    Optional<ProcessReport> process() {
        return process;
    }

    /** How often a card has loaded a circuit's parameters while we followed. */
    int loads(CircuitId id) {
        return spansOf(id.toString(), System.nanoTime()).size();
    }

    List<EndedSpan> of(Call call) {
        return spansOf(call.answer().getJobId(), call.answered());
    }

    private synchronized List<EndedSpan> spansOf(String jobId, long until) {
        if (isKnown() && until - lastAsked > 0) {
            catchUp();
        }
        return List.copyOf(spans.getOrDefault(jobId, List.of()));
    }

    /** The seconds from the sending of a call until any of these stages began. */
    OptionalDouble secondsUntil(Call call, Span.Stage... stages) {
        List<String> names = Stream.of(stages).map(Names::of).toList();
        return of(call).stream()
                .filter(span -> names.contains(span.getStage()))
                .mapToDouble(span -> secondsSince(call.sent(), span.getStartNanos()))
                .min();
    }

    /** One row for each partition, with the jobs in the order in which they were sent. */
    List<Run.Span> waterfall(List<Call> calls) {
        long start = calls.stream().mapToLong(Call::sent).min().orElse(0);
        return calls.stream()
                .sorted(Comparator.comparingLong(Call::sent))
                .flatMap(call -> isKnown() ? bars(call, start) : Stream.of(wholeCall(call, start)))
                .toList();
    }

    private Stream<Run.Span> bars(Call call, long start) {
        return of(call).stream()
                .sorted(Comparator.comparingInt(EndedSpan::getPartition).thenComparingLong(EndedSpan::getStartNanos))
                .map(span -> new Run.Span(
                        Workload.shortName(span.getJobId()) + " / " + Math.max(0, span.getPartition()),
                        span.getStage(),
                        secondsSince(start, span.getStartNanos()),
                        secondsSince(start, span.getEndNanos())));
    }

    private synchronized double secondsSince(long nanoTime, long daemonNanos) {
        return (origin + daemonNanos - nanoTime) / 1e9;
    }

    private static Run.Span wholeCall(Call call, long start) {
        return new Run.Span(
                Workload.shortName(call.answer().getJobId()),
                "call",
                (call.sent() - start) / 1e9,
                (call.answered() - start) / 1e9);
    }

    @Override
    public void close() {
        timer.close();
    }
}
