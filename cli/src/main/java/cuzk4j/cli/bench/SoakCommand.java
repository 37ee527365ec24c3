package cuzk4j.cli.bench;

import cuzk.v1.AwaitProofResponse.Status;
import cuzk4j.cli.options.CircuitIds;
import cuzk4j.cli.report.Figure;
import cuzk4j.cli.report.Run;
import cuzk4j.cli.session.MetricsReading;
import cuzk4j.cli.session.Session;
import cuzk4j.cli.terminal.CommandFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "soak",
        description =
                "Send many mixed jobs, some cancelled or invalid, verify every proof, and compare memory and threads before and after.")
final class SoakCommand extends DaemonMeasurement {
    private static final int DEFAULT_SAMPLES = 8;
    private static final int MOST_FAULTS_SHOWN = 10;

    /** Long enough for cancelled work to end, and for the collector to give pages back. */
    private static final long SETTLE_MILLIS = 500;

    @Parameters(
            paramLabel = "ID|FILE",
            completionCandidates = CircuitIds.class,
            description = "Default: the four circuits of 2 KiB.")
    private List<String> sources = List.of("winning-2k", "wpost-2k", "porep-2k", "snap-2k");

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Jobs (default: 1000).")
    private int count = 1000;

    @Option(
            names = {"-j", "--concurrency"},
            paramLabel = "N",
            description = "Calls in flight (default: 16).")
    private int concurrency = 16;

    @Option(
            names = "--warmup",
            paramLabel = "N",
            description = "Jobs before the warm levels are read (default: a tenth of the count).")
    private @Nullable Integer warmup;

    @Override
    protected void measure() throws IOException, InterruptedException {
        require(count > 0 && concurrency > 0, "--count and --concurrency must be at least 1");
        require(warmup == null || warmup >= 0, "--warmup cannot be negative");
        sweep(sources, DEFAULT_SAMPLES);
    }

    @Override
    protected void measure(Trial trial) throws IOException, InterruptedException {
        Session session = trial.session();
        trial.workloads().keySet().forEach(id -> load(session, id));
        List<Workload> workloads = trial.workloads().keySet().stream()
                .map(id -> workload(trial, id))
                .toList();
        Soak soak = new Soak(session.client(), workloads, daemon.store());
        double earlierRetries = session.metrics().sum("cuzk_retries_total");
        List<String> faults = new ArrayList<>(
                faults(soak.run(warmup == null ? count / 10 : warmup, concurrency, "warming up", err())));
        List<Figure> warm = levels(session, "warm");
        long start = System.nanoTime();
        List<Soak.Outcome> outcomes = soak.run(count, concurrency, "soak", err());
        faults.addAll(faults(outcomes));

        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.seconds("time", secondsSince(start)));
        figures.add(Figure.count(
                "completed and verified", rightly(Status.COMPLETED, outcomes).size()));
        figures.add(
                Figure.count("cancelled", rightly(Status.CANCELLED, outcomes).size()));
        figures.add(Figure.count(
                "refused as invalid", rightly(Status.FAILED, outcomes).size()));
        figures.add(Figure.count("ended wrongly", faults.size()));
        long retries = (long) (session.metrics().sum("cuzk_retries_total") - earlierRetries);
        figures.add(Figure.count("retries", retries));
        List<Figure> after = levels(session, "after");
        for (int i = 0; i < warm.size(); i++) {
            figures.addAll(List.of(warm.get(i), after.get(i)));
        }
        publish(new Run(
                "soak" + trial.conditions(),
                concurrency,
                figures,
                List.of(),
                Map.of("cards", session.cardNames()),
                List.of()));
        for (Workload workload : workloads) {
            keep(
                    workload,
                    rightly(Status.COMPLETED, outcomes).stream()
                            .filter(outcome -> outcome.workload().id().equals(workload.id()))
                            .map(Soak.Outcome::call)
                            .toList());
        }
        faults.stream().limit(MOST_FAULTS_SHOWN).forEach(err()::println);
        if (!faults.isEmpty() || retries > 0) {
            throw new CommandFailure(
                    faults.size() + " jobs ended wrongly, and " + retries + " partitions were made again");
        }
    }

    private static List<Soak.Outcome> rightly(Status status, List<Soak.Outcome> outcomes) {
        return outcomes.stream()
                .filter(outcome -> outcome.fault().isEmpty() && outcome.status() == status)
                .toList();
    }

    private static List<String> faults(List<Soak.Outcome> outcomes) {
        return outcomes.stream()
                .flatMap(outcome ->
                        outcome.fault().map(fault -> outcome.call().answer().getJobId() + ": " + fault).stream())
                .toList();
    }

    /** What a leak would raise, read once the daemon is quiet and garbage is collected. */
    private List<Figure> levels(Session session, String when) throws InterruptedException {
        long heap = liveHeapBytes();
        Thread.sleep(SETTLE_MILLIS);
        MetricsReading metrics = session.metrics();
        List<Figure> levels = new ArrayList<>();
        for (Map.Entry<String, String> part :
                List.of(Map.entry("ours", "card memory, "), Map.entry("free", "free card memory, "))) {
            levels.add(Figure.bytes(part.getValue() + when, (long)
                    metrics.where("part", part.getKey()).sum("cuzk_card_memory_bytes")));
        }
        levels.add(Figure.bytes("charged to the budget, " + when, (long) metrics.sum("cuzk_memory_used_bytes")));
        if (!daemon.isRemote()) {
            ProcessStatus process = ProcessStatus.now();
            levels.add(Figure.bytes("live heap, " + when, heap));
            levels.add(Figure.bytes("resident memory, " + when, process.residentBytes()));
            levels.add(Figure.count("threads, " + when, process.threads()));
        }
        return levels;
    }
}
