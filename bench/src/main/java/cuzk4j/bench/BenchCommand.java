package cuzk4j.bench;

import cuzk4j.bench.report.Comparison;
import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Report;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.session.Session;
import cuzk4j.filecoin.model.CircuitId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Throughput and latency, one circuit at a time. The other modes are its subcommands. */
@Command(
        name = "bench",
        description = "Measure throughput and latency over gRPC, with the daemon at --addr or one in this process.",
        subcommands = {
            ProviderCommand.class,
            MixedCommand.class,
            SoakCommand.class,
            KernelsCommand.class,
            WitnessBench.class,
            CircuitBench.class
        })
public final class BenchCommand extends DaemonMeasurement {
    private static final int MOST_DEFAULT_SAMPLES = 10;

    @Parameters(
            paramLabel = "ID|FILE",
            completionCandidates = CircuitIds.class,
            description = "Circuits, for which up to 10 distinct samples are made, or request files.")
    private List<String> sources = List.of();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            split = ",",
            description = "Jobs in a run (default: 5); one number, or one for each concurrency.")
    private List<Integer> counts = List.of(5);

    @Option(
            names = {"-j", "--concurrency"},
            paramLabel = "N",
            split = ",",
            description = "Calls in flight (default: 3). A list sweeps.")
    private List<Integer> concurrencies = List.of(3);

    @Option(
            names = "--warmup",
            paramLabel = "N",
            description = "Jobs of each circuit that are not measured (default: 1).")
    private int warmup = 1;

    @Option(
            names = "--compare",
            paramLabel = "JSON",
            arity = "2",
            description = "Only show two saved runs, stage by stage.")
    private List<Path> compared = List.of();

    @Override
    protected void measure() throws IOException, InterruptedException {
        if (!compared.isEmpty()) {
            require(compared.size() == 2 && sources.isEmpty(), "--compare takes two files, and measures nothing");
            out().print(Comparison.of(Report.read(compared.getFirst()), Report.read(compared.getLast())));
            return;
        }
        require(!sources.isEmpty(), "name a circuit or a request file, as in: cuzk4j bench porep-32g");
        require(
                Collections.min(counts) > 0 && Collections.min(concurrencies) > 0,
                "--count and --concurrency must be at least 1");
        require(
                counts.size() == 1 || counts.size() == concurrencies.size(),
                "give one --count, or one for each --concurrency");
        require(warmup >= 0, "--warmup cannot be negative");
        sweep(sources, _ -> Math.min(Collections.max(counts), MOST_DEFAULT_SAMPLES));
    }

    @Override
    protected void measure(Trial trial) throws IOException, InterruptedException {
        for (CircuitId id : trial.workloads().keySet()) {
            attempt(id + trial.conditions(), () -> {
                try {
                    measure(trial, id);
                } finally {
                    if (trial.workloads().size() > 1 && !isPreloaded(id)) {
                        trial.session().makeRoom(id);
                    }
                }
            });
        }
    }

    private void measure(Trial trial, CircuitId id) throws IOException {
        Session session = trial.session();
        double loading = load(session, id);
        Workload workload = workload(trial, id);
        if (warmup > 0) {
            Batch.run(session, workload, warmup, Collections.max(concurrencies), "warming up " + id, err());
        }
        for (int i = 0; i < concurrencies.size(); i++) {
            int concurrency = concurrencies.get(i);
            Batch batch =
                    Batch.run(session, workload, counts.get(i % counts.size()), concurrency, id.toString(), err());
            publish(runOf(
                    trial,
                    id.toString(),
                    concurrency,
                    workload,
                    batch,
                    List.of(Figure.seconds("loading parameters", loading))));
            keep(workload, batch.calls());
        }
    }
}
