package cuzk4j.bench;

import cuzk.v1.AwaitProofResponse.Status;
import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Run;
import cuzk4j.bench.traffic.Soak;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.session.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
        sweep(sources, _ -> DEFAULT_SAMPLES);
    }

    @Override
    protected void measure(Trial trial) throws IOException, InterruptedException {
        Session session = trial.session();
        trial.workloads().keySet().forEach(id -> load(session, id));
        List<Workload> workloads = trial.workloads().keySet().stream()
                .map(id -> workload(trial, id))
                .toList();
        Soak soak = new Soak(session.client(), workloads, daemon.store());
        Reading before = Reading.of(session);
        List<String> faults = new ArrayList<>(
                faults(soak.run(warmup == null ? count / 10 : warmup, concurrency, "warming up", err())));
        List<Figure> warm = levels(trial, "warm");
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
        Reading end = Reading.of(session);
        figures.addAll(end.troubleSince(before));
        List<Figure> after = levels(trial, "after");
        for (int i = 0; i < warm.size(); i++) {
            figures.addAll(List.of(warm.get(i), after.get(i)));
        }
        Run run = new Run("soak" + trial.conditions(), concurrency, figures, List.of(), notes(trial), List.of());
        faults.stream().limit(MOST_FAULTS_SHOWN).forEach(err()::println);
        long retries = end.retries() - before.retries();
        long cardFaults = end.faults() - before.faults();
        publish(
                faults.isEmpty() && retries == 0 && cardFaults == 0
                        ? run
                        : run.failed("%d jobs ended wrongly, %d partitions were made again, and the cards had %d faults"
                                .formatted(faults.size(), retries, cardFaults)));
        for (Workload workload : workloads) {
            keep(
                    workload,
                    rightly(Status.COMPLETED, outcomes).stream()
                            .filter(outcome -> outcome.workload().id().equals(workload.id()))
                            .map(Soak.Outcome::call)
                            .toList());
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
    private List<Figure> levels(Trial trial, String when) throws InterruptedException {
        long heap = liveHeapBytes();
        Thread.sleep(SETTLE_MILLIS);
        List<Figure> levels = new ArrayList<>(Reading.of(trial.session()).levels(when));
        if (!daemon.isRemote()) {
            levels.add(Figure.bytes("live heap, " + when, heap));
        }
        return levels;
    }
}
