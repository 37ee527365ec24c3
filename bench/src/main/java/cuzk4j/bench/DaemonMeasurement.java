package cuzk4j.bench;

import cuzk.control.v1.ProcessReport;
import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Run;
import cuzk4j.bench.rig.MemoryHog;
import cuzk4j.bench.rig.NeighbourProcess;
import cuzk4j.bench.rig.RigOptions;
import cuzk4j.bench.rig.ServedDaemon;
import cuzk4j.bench.traffic.ArtifactWriter;
import cuzk4j.bench.traffic.Call;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.bench.traffic.WorkloadOptions;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.options.DaemonOptions;
import cuzk4j.command.session.Session;
import cuzk4j.command.terminal.Progress;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.server.config.Quantities;
import cuzk4j.support.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mode that drives a daemon over gRPC: once for each memory cap and batch size, each time with a new daemon. */
abstract class DaemonMeasurement extends Measurement {
    private static final long POLL_MILLIS = 100;

    /**
     * One daemon under measurement.
     *
     * @param greedy the neighbour, if it is to grab memory
     * @param conditions what sets it apart from the others of the sweep, ready to append to a title
     * @param workloads may still be in the making
     */
    record Trial(
            Session session,
            JobSpans timeline,
            Optional<NeighbourProcess> greedy,
            String conditions,
            Map<CircuitId, CompletableFuture<Workload>> workloads) {}

    private record Conditions(String title, Map<String, String> settings) {
        Conditions with(String words, String key, Object value) {
            Map<String, String> more = new HashMap<>(settings);
            more.put(key, value.toString());
            return new Conditions(title + ", " + words + " " + value, more);
        }
    }

    @Option(
            names = "--cap",
            paramLabel = "SIZE",
            split = ",",
            description = "Caps on a card's memory, such as 24GiB,10GiB; 0 is none.")
    private List<String> caps = List.of();

    @Option(names = "--batch", paramLabel = "N", split = ",", description = "Values of scheduler.max_batch_size.")
    private List<Integer> batchSizes = List.of();

    @Option(
            names = "--preload",
            paramLabel = "ID",
            split = ",",
            completionCandidates = CircuitIds.class,
            description = "Circuits to load first and keep loaded. Earlier ones get the card's memory.")
    private List<CircuitId> preloads = List.of();

    @Option(names = "--keep", paramLabel = "DIR", description = "Keep the requests, the proofs and the .vk files.")
    private @Nullable Path keepDirectory;

    @Mixin
    private WorkloadOptions workloadOptions;

    @Mixin
    protected DaemonOptions daemon;

    @Mixin
    private RigOptions rigOptions;

    private @Nullable ArtifactWriter artifacts;
    private volatile @Nullable JobSpans followed;

    protected abstract void measure(Trial trial) throws IOException, InterruptedException;

    /** Whether a greedy neighbour is at work for the whole trial. Otherwise the mode chooses when. */
    protected boolean isGreedyThroughout() {
        return true;
    }

    @Override
    protected final Optional<ProcessReport> measuredProcess() {
        return daemon.isRemote() ? Optional.ofNullable(followed).flatMap(JobSpans::process) : super.measuredProcess();
    }

    @Override
    protected final String memoryOf() {
        return daemon.isRemote() ? "the daemon at --addr" : "the bench process: its daemon and its requests";
    }

    /** Calls {@link #measure(Trial)} for every daemon of the sweep. All of them get the same requests. */
    final void sweep(List<String> sources, ToIntFunction<CircuitId> defaultSamples)
            throws IOException, InterruptedException {
        List<Conditions> sweep = conditions();
        if (keepDirectory != null) {
            artifacts = new ArtifactWriter(keepDirectory, daemon.store(), err());
        }
        Map<CircuitId, CompletableFuture<Workload>> workloads = workloadOptions.prepare(sources, defaultSamples);
        if (!daemon.isRemote()) {
            // Compiled while the cards are opened.
            workloads.keySet().forEach(id -> Thread.ofPlatform().daemon().start(id::circuit));
        }
        attempt("bench", () -> {
            try (NeighbourProcess neighbour = rigOptions.startNeighbour(daemon);
                    ServedDaemon _ = rigOptions.startDaemon(daemon)) {
                Optional<NeighbourProcess> greedy =
                        Optional.ofNullable(neighbour).filter(_ -> rigOptions.isGreedy());
                for (Conditions conditions : sweep) {
                    attempt("bench" + conditions.title(), () -> measure(greedy, conditions, workloads));
                }
            }
        });
    }

    private void measure(
            Optional<NeighbourProcess> greedy,
            Conditions conditions,
            Map<CircuitId, CompletableFuture<Workload>> workloads)
            throws IOException, InterruptedException {
        try (Session session = daemon.open(conditions.settings());
                JobSpans timeline = JobSpans.following(session)) {
            followed = timeline;
            awaitStart(session);
            try (MemoryHog _ = isGreedyThroughout() ? greedy.map(MemoryHog::new).orElse(null) : null) {
                preloads.forEach(id -> load(session, id));
                measure(new Trial(session, timeline, greedy, conditions.title(), workloads));
            }
        }
    }

    /** A daemon holds early calls, whose times would then include its start. */
    private void awaitStart(Session session) throws InterruptedException {
        try (Progress _ = Progress.start(err(), "waiting for the daemon to start")) {
            while (Reading.of(session).isStarting()) {
                Thread.sleep(POLL_MILLIS);
            }
        }
    }

    private List<Conditions> conditions() {
        caps.forEach(cap -> parsed("--cap: ", () -> Quantities.bytes(cap)));
        require(batchSizes.stream().allMatch(size -> size > 0), "--batch must be at least 1");
        List<Conditions> plain = List.of(new Conditions("", Map.of()));
        return vary(vary(plain, "cap", "gpus.memory_cap", caps), "batch", "scheduler.max_batch_size", batchSizes);
    }

    private static List<Conditions> vary(List<Conditions> sweep, String words, String key, List<?> values) {
        return values.isEmpty()
                ? sweep
                : sweep.stream()
                        .flatMap(one -> values.stream().map(value -> one.with(words, key, value)))
                        .toList();
    }

    /** Returns the seconds that it took. */
    final double load(Session session, CircuitId id) {
        double seconds = session.preload(id);
        err().println("loaded " + id + " in " + Units.seconds(seconds));
        return seconds;
    }

    final boolean isPreloaded(CircuitId id) {
        return preloads.contains(id);
    }

    /** Waits for all samples, whose making must not run beside a measurement, and returns those of one circuit. */
    final Workload workload(Trial trial, CircuitId id) {
        return showing("making samples", () -> {
            trial.workloads()
                    .values()
                    .forEach(workload -> workload.handle((_, _) -> true).join());
            return Objects.requireNonNull(trial.workloads().get(id)).join();
        });
    }

    /** What every run says of the daemon and its surroundings. The caller may add more. */
    final Map<String, String> notes(Trial trial) {
        Map<String, String> notes = new LinkedHashMap<>();
        notes.putAll(workloadOptions.filling());
        notes.put("cards", trial.session().cardNames());
        rigOptions.neighbourInWords().ifPresent(words -> notes.put("neighbour", words));
        notes.put(
                "resident memory of",
                trial.timeline().isKnown() ? memoryOf() : "nothing: this address tells neither it nor most stages");
        return notes;
    }

    /** A batch as a run, with {@code more} figures after the batch's own. */
    final Run runOf(Trial trial, String title, int concurrency, Workload workload, Batch batch, List<Figure> more) {
        List<Figure> figures = new ArrayList<>(batch.figures());
        figures.addAll(more);
        figures.addAll(batch.after().placement(workload.id()));
        figures.addAll(memory.peaks());
        Map<String, String> notes = notes(trial);
        notes.putAll(batch.after().keyNotes(workload.id()));
        notes.put(
                "distinct requests",
                Integer.toString(
                        Math.min(workload.requests().size(), batch.calls().size())));
        notes.put("SHA-256 of the proofs", batch.digests());
        return new Run(
                title + trial.conditions(),
                concurrency,
                figures,
                StageTimes.of(batch.calls(), trial.timeline()),
                notes,
                trial.timeline().waterfall(batch.calls()));
    }

    final void keep(Workload workload, List<Call> calls) throws IOException {
        if (artifacts != null) {
            artifacts.keep(workload, calls);
        }
    }
}
