package cuzk4j.bench;

import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Run;
import cuzk4j.bench.traffic.Call;
import cuzk4j.bench.traffic.Flood;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.session.Session;
import cuzk4j.command.terminal.Progress;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Span;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.server.monitor.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "mixed",
        description = "Measure how long PoSts take under a flood of other work, all on one connection.")
final class MixedCommand extends DaemonMeasurement {
    private static final int DEFAULT_SAMPLES = 2;
    private static final int URGENT_PROBES = 20;
    private static final int BULK_PROBES = 2;

    @Parameters(
            paramLabel = "ID",
            arity = "1..*",
            completionCandidates = CircuitIds.class,
            description = "The circuits to measure, such as winning-32g.")
    private List<CircuitId> probes;

    @Option(
            names = "--under",
            paramLabel = "ID",
            split = ",",
            required = true,
            completionCandidates = CircuitIds.class,
            description = "The circuits that flood, one after another.")
    private List<CircuitId> floods = List.of();

    @Option(
            names = {"-j", "--concurrency"},
            paramLabel = "N",
            description = "Calls of the flood in flight (default: 10).")
    private int concurrency = 10;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Measured jobs (default: 20 WinningPoSts, 2 of another kind).")
    private @Nullable Integer count;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            description = "The pause between measured jobs (default: 250ms).")
    private Duration interval = Duration.ofMillis(250);

    @Override
    protected void measure() throws IOException, InterruptedException {
        require(concurrency > 0 && (count == null || count > 0), "--count and --concurrency must be at least 1");
        sweep(
                Stream.concat(floods.stream(), probes.stream())
                        .map(CircuitId::toString)
                        .toList(),
                _ -> DEFAULT_SAMPLES);
    }

    @Override
    protected void measure(Trial trial) throws IOException, InterruptedException {
        // The urgent lane's small key must not find the card full.
        probes.stream().filter(MixedCommand::isUrgent).forEach(id -> load(trial.session(), id));
        trial.workloads().keySet().stream()
                .filter(id -> !isUrgent(id) || !probes.contains(id))
                .forEach(id -> load(trial.session(), id));
        for (CircuitId id : probes) {
            Batch.run(trial.session(), workload(trial, id), 1, 1, "warming up " + id, err());
        }
        for (CircuitId id : floods) {
            attempt("the flood of " + id + trial.conditions(), () -> measureUnder(trial, workload(trial, id)));
        }
    }

    private void measureUnder(Trial trial, Workload load) throws IOException, InterruptedException {
        Flood flood = new Flood(trial.session().client(), load, concurrency);
        try (flood) {
            for (CircuitId id :
                    probes.stream().filter(id -> !id.equals(load.id())).toList()) {
                // WinningPoSts begin at once, so that the first ones meet the flood's uploads.
                if (!isUrgent(id)) {
                    flood.awaitOnCard();
                }
                Workload workload = workload(trial, id);
                List<Call> calls = probe(trial.session(), workload);
                publish(new Run(
                        id + " under " + load.id() + trial.conditions(),
                        concurrency,
                        figures(calls, trial.timeline(), flood.completed().size()),
                        StageTimes.of(calls, trial.timeline()),
                        notes(trial),
                        trial.timeline()
                                .waterfall(Stream.concat(flood.completed().stream(), calls.stream())
                                        .toList())));
                keep(workload, calls);
            }
        }
        keep(load, flood.completed());
    }

    private List<Call> probe(Session session, Workload workload) throws InterruptedException {
        int jobs = count != null ? count : isUrgent(workload.id()) ? URGENT_PROBES : BULK_PROBES;
        List<Call> calls = new ArrayList<>();
        try (Progress progress = Progress.start(err(), workload.id().toString())) {
            for (int number = 0; number < jobs; number++) {
                Thread.sleep(number == 0 ? Duration.ZERO : interval);
                calls.add(Call.prove(session.client(), workload, number));
                progress.fraction((number + 1.0) / jobs);
            }
        }
        return calls;
    }

    private List<Figure> figures(List<Call> calls, JobSpans timeline, int flooded) {
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.count("jobs", calls.size()));
        figures.addAll(Figure.spread("latency", calls.stream().mapToDouble(Call::seconds)));
        figures.addAll(Figure.spread(
                "queued", calls.stream().mapToDouble(call -> call.answer().getQueueWaitMs() / 1e3)));
        figures.addAll(Figure.spread("until its witness begins", delays(calls, timeline, Span.Stage.WITNESS)));
        figures.addAll(
                Figure.spread("until it is on a card", delays(calls, timeline, Span.Stage.QUOTIENT, Span.Stage.SUMS)));
        figures.addAll(Figure.spread(
                "wait for a card",
                calls.stream()
                        .map(call -> timeline.of(call).stream()
                                .filter(span -> span.getStage().equals(Names.of(Span.Stage.WAIT)))
                                .mapToDouble(span -> (span.getEndNanos() - span.getStartNanos()) / 1e9)
                                .min())
                        .flatMapToDouble(OptionalDouble::stream)));
        figures.add(Figure.count("flood jobs completed so far", flooded));
        figures.addAll(memory.peaks());
        return figures;
    }

    private static DoubleStream delays(List<Call> calls, JobSpans timeline, Span.Stage... stages) {
        return calls.stream().map(call -> timeline.secondsUntil(call, stages)).flatMapToDouble(OptionalDouble::stream);
    }

    private static boolean isUrgent(CircuitId id) {
        return KindPolicy.of(id.kind()).urgent();
    }
}
