package cuzk4j.bench;

import cuzk.trace.v1.EndedSpan;
import cuzk.v1.AwaitProofResponse;
import cuzk4j.bench.report.Figure;
import cuzk4j.bench.traffic.Call;
import cuzk4j.engine.model.Span;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.server.monitor.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * Where the time of some jobs went, under the names of the status page and the metrics. Each time is per job, summed
 * over its partitions, with a shared pass divided among those that shared it. The stages overlap.
 */
final class StageTimes {
    private static final Set<TaskStage> WAITS = Set.of(TaskStage.COPY_WAIT, TaskStage.DISK_WAIT);

    private final List<Call> calls;
    private final boolean traced;
    private final Map<String, Double> byStage = new TreeMap<>();
    private final Map<String, Double> onCard = new TreeMap<>();
    private final List<Figure> figures = new ArrayList<>();

    private StageTimes(List<Call> calls, JobSpans timeline) {
        this.calls = calls;
        traced = timeline.isKnown();
        calls.forEach(call -> timeline.of(call).forEach(this::count));
    }

    static List<Figure> of(List<Call> calls, JobSpans timeline) {
        return new StageTimes(calls, timeline).inOrder();
    }

    private void count(EndedSpan span) {
        double share = 1e-9 / Math.max(1, span.getShared()) / calls.size();
        byStage.merge(span.getStage(), share * (span.getEndNanos() - span.getStartNanos()), Double::sum);
        span.getDeviceNanosMap().forEach((stage, nanos) -> onCard.merge(stage, share * nanos, Double::sum));
    }

    private List<Figure> inOrder() {
        figures.add(Figure.seconds(
                "upload",
                calls.stream()
                        .mapToDouble(call ->
                                Math.max(0, call.seconds() - call.answer().getTotalMs() / 1e3))
                        .average()
                        .orElseThrow()));
        fromSpans(Span.Stage.DECODE);
        fromAnswers("queued", AwaitProofResponse::getQueueWaitMs);
        fromAnswers(Names.of(Span.Stage.LOAD), AwaitProofResponse::getSrsLoadMs);
        fromAnswers(Names.of(Span.Stage.WITNESS), AwaitProofResponse::getSynthesisMs);
        fromSpans(Span.Stage.WAIT);
        fromSpans(Span.Stage.QUOTIENT);
        fromSpans(Span.Stage.SUMS);
        fromSpans(Span.Stage.VERIFY);
        fromAnswers("card", AwaitProofResponse::getGpuComputeMs);
        for (TaskStage stage : TaskStage.values()) {
            // That nothing was waited for is worth a line.
            if (onCard.containsKey(stage.label()) || (traced && WAITS.contains(stage))) {
                figures.add(Figure.seconds("card " + stage.label(), onCard.getOrDefault(stage.label(), 0.0)));
            }
        }
        return figures;
    }

    private void fromSpans(Span.Stage stage) {
        if (traced) {
            figures.add(Figure.seconds(Names.of(stage), byStage.getOrDefault(Names.of(stage), 0.0)));
        }
    }

    private void fromAnswers(String name, ToLongFunction<AwaitProofResponse> millis) {
        figures.add(Figure.seconds(
                name,
                calls.stream().map(Call::answer).mapToLong(millis).average().orElseThrow() / 1e3));
    }
}
