package cuzk4j.bench;

import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Run;
import cuzk4j.bench.rig.MemoryHog;
import cuzk4j.bench.traffic.Call;
import cuzk4j.bench.traffic.PeriodicProbe;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.filecoin.model.ProofKind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What a provider asks of one daemon on a small machine, in as few jobs as show it. */
@Command(
        name = "provider",
        description = "Take one daemon through a provider's work: every kind, sustained sealing, evictions and a"
                + " greedy neighbour, with WinningPoSts sent meanwhile.")
final class ProviderCommand extends DaemonMeasurement {
    /** PoRep meets a card that another key has filled, and WindowPoSt then meets PoRep's. */
    private static final List<ProofKind> ORDER =
            List.of(ProofKind.WINNING_POST, ProofKind.SNAP, ProofKind.POREP, ProofKind.WINDOW_POST);

    /** Memory is still being given back when an eviction is answered. */
    private static final Duration AFTER_EVICTION = Duration.ofSeconds(1);

    @Parameters(
            paramLabel = "ID|FILE",
            completionCandidates = CircuitIds.class,
            description = "Circuits or request files (default: the four circuits of 32 GiB).")
    private List<String> sources = List.of("winning-32g", "snap-32g", "porep-32g", "wpost-32g");

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Distinct sectors for the sustained PoRep time; 0 leaves it out (default: 10).")
    private int count = 10;

    @Option(
            names = {"-j", "--concurrency"},
            paramLabel = "N",
            description = "Of those, how many are in flight (default: 4).")
    private int concurrency = 4;

    @Option(names = "--interval", paramLabel = "TIME", description = "The pause between WinningPoSts (default: 500ms).")
    private Duration interval = Duration.ofMillis(500);

    @Override
    protected void measure() throws IOException, InterruptedException {
        require(count >= 0 && concurrency > 0, "--count cannot be negative, and --concurrency must be at least 1");
        sweep(sources, id -> id.kind() == ProofKind.POREP ? Math.max(1, count) : 1);
    }

    @Override
    protected void measure(Trial trial) throws IOException, InterruptedException {
        new Course(trial).run();
    }

    @Override
    protected boolean isGreedyThroughout() {
        return false;
    }

    /** A WinningPoSt that was sent some seconds into a step. */
    private record Accompanying(Call call, String step, double sentAfter) {}

    /** One step of the course, for one circuit. */
    private interface CircuitStep {
        void take(String title, Workload workload) throws IOException;
    }

    /** One daemon's way through the steps. Each is a run of its own, and the last run sums them up. */
    private final class Course {
        private final Trial trial;
        private final List<Workload> workloads;
        private final List<Figure> summary = new ArrayList<>();
        private final List<Accompanying> winningCalls = new ArrayList<>();
        private final List<Step> saving = new ArrayList<>();
        private Optional<Workload> winning = Optional.empty();

        Course(Trial trial) {
            this.trial = trial;
            workloads = trial.workloads().keySet().stream()
                    .sorted(Comparator.comparingInt(id -> ORDER.indexOf(id.kind())))
                    .map(id -> workload(trial, id))
                    .toList();
        }

        /** Keeps the proofs last, since writing hundreds of megabytes would disturb the steps. */
        void run() throws IOException, InterruptedException {
            try {
                takeSteps();
            } finally {
                for (Step step : saving) {
                    step.run();
                }
            }
        }

        private void takeSteps() throws IOException, InterruptedException {
            int earlierFailures = failures();
            Reading start = Reading.of(trial.session());
            take("first job", this::firstJob, ProofKind.WINNING_POST, ProofKind.SNAP, ProofKind.POREP);
            int loads = porepLoads();
            take("first job", this::firstJob, ProofKind.WINDOW_POST);
            if (count > 0 && !of(ProofKind.POREP).isEmpty()) {
                take("sustained", this::sustained, ProofKind.POREP);
                if (trial.timeline().isKnown() && !of(ProofKind.WINDOW_POST).isEmpty()) {
                    summary.add(Figure.count("PoRep reloads after a WindowPoSt", porepLoads() - loads));
                }
            }
            evict(of(ProofKind.WINDOW_POST));
            if (trial.greedy().isPresent()) {
                take("greedy neighbour", this::besideGreed, ProofKind.WINDOW_POST, ProofKind.POREP);
            }
            attempt("the worst WinningPoSt" + trial.conditions(), this::reportWorst);
            attempt("summary" + trial.conditions(), () -> summarize(start, failures() - earlierFailures));
        }

        private void take(String name, CircuitStep step, ProofKind... kinds) throws IOException, InterruptedException {
            for (Workload workload : of(kinds)) {
                String title = workload.id() + ", " + name;
                attempt(title + trial.conditions(), () -> step.take(title, workload));
            }
        }

        private List<Workload> of(ProofKind... kinds) {
            return Stream.of(kinds)
                    .flatMap(kind ->
                            workloads.stream().filter(workload -> workload.id().kind() == kind))
                    .toList();
        }

        private int porepLoads() {
            return of(ProofKind.POREP).stream()
                    .mapToInt(workload -> trial.timeline().loads(workload.id()))
                    .sum();
        }

        /** Loads the key as a provider's first job does, not as a preload would. */
        private void firstJob(String title, Workload workload) throws IOException {
            oneJob(title, workload, List::of);
            if (KindPolicy.of(workload.id().kind()).urgent()) {
                winning = Optional.of(workload);
            }
        }

        /** No WinningPoSts are sent, since their time on the card would count against the sectors. */
        private void sustained(String title, Workload workload) throws IOException {
            Batch batch = Batch.run(trial.session(), workload, count, concurrency, title, err());
            summary.add(Figure.seconds(title, batch.sustainedSeconds()));
            batch.steadySeconds()
                    .ifPresent(seconds -> summary.add(Figure.seconds(title + " after the first answer", seconds)));
            report(title, concurrency, workload, batch, List.of());
        }

        private void evict(List<Workload> evicted) throws IOException, InterruptedException {
            for (Workload workload : evicted) {
                String title = "evicting " + workload.id() + trial.conditions();
                attempt(title, () -> {
                    try (Meanwhile meanwhile = new Meanwhile(title, Duration.ZERO)) {
                        long start = System.nanoTime();
                        trial.session().client().evict(workload.id().toString());
                        List<Figure> figures = new ArrayList<>(List.of(Figure.seconds("time", secondsSince(start))));
                        Thread.sleep(AFTER_EVICTION);
                        figures.addAll(meanwhile.finish());
                        publish(Run.of(title, figures, Map.of()));
                    }
                });
            }
        }

        /** WindowPoSt's key has been evicted, so its load meets the neighbour too. */
        private void besideGreed(String title, Workload workload) throws IOException {
            try (MemoryHog hog = new MemoryHog(trial.greedy().orElseThrow())) {
                oneJob(title, workload, hog::finish);
            }
        }

        /** {@code more} is asked for its figures once the last WinningPoSt is answered. */
        private void oneJob(String title, Workload workload, Supplier<List<Figure>> more) throws IOException {
            try (Meanwhile meanwhile = new Meanwhile(title, interval)) {
                Batch batch = Batch.run(trial.session(), workload, 1, 1, title, err());
                summary.add(Figure.seconds(title, batch.calls().getFirst().seconds()));
                List<Figure> figures = new ArrayList<>(meanwhile.finish());
                figures.addAll(more.get());
                report(title, 0, workload, batch, figures);
            }
        }

        private void report(String title, int inFlight, Workload workload, Batch batch, List<Figure> more)
                throws IOException {
            saving.add(() -> keep(workload, batch.calls()));
            publish(runOf(trial, title, inFlight, workload, batch, more));
        }

        private void reportWorst() throws IOException {
            Optional<Accompanying> worst = winningCalls.stream()
                    .max(Comparator.comparingDouble(each -> each.call().seconds()));
            if (worst.isPresent()) {
                Call call = worst.get().call();
                publish(new Run(
                        "the worst WinningPoSt" + trial.conditions(),
                        0,
                        List.of(
                                Figure.seconds("latency", call.seconds()),
                                Figure.seconds(
                                        "sent, after its step began",
                                        worst.get().sentAfter())),
                        StageTimes.of(List.of(call), trial.timeline()),
                        Map.of("step", worst.get().step()),
                        trial.timeline().waterfall(List.of(call))));
            }
        }

        private void summarize(Reading start, int failed) throws IOException {
            summary.addAll(winningFigures(
                    "WinningPoSt", winningCalls.stream().map(Accompanying::call).toList()));
            summary.addAll(Reading.of(trial.session()).troubleSince(start));
            summary.addAll(memory.highest());
            summary.addAll(start.limits());
            Run run = Run.of("summary" + trial.conditions(), summary, notes(trial));
            publish(failed == 0 ? run : run.failed(failed + " of the steps failed"));
        }

        private static List<Figure> winningFigures(String name, List<Call> calls) {
            return calls.isEmpty()
                    ? List.of()
                    : Stream.concat(
                                    Stream.of(Figure.count(name + ", jobs", calls.size())),
                                    Figure.spread(name, calls.stream().mapToDouble(Call::seconds)).stream())
                            .toList();
        }

        /** The WinningPoSts that accompany one step, once that kind has proved. */
        private final class Meanwhile implements AutoCloseable {
            private final Optional<PeriodicProbe> probe;
            private final String step;
            private final long began = System.nanoTime();

            Meanwhile(String step, Duration pause) {
                this.step = step;
                probe = winning.map(
                        workload -> new PeriodicProbe(trial.session().client(), workload, pause));
            }

            List<Figure> finish() {
                List<Call> calls = probe.map(PeriodicProbe::finish).orElse(List.of());
                calls.forEach(call -> winningCalls.add(new Accompanying(call, step, (call.sent() - began) / 1e9)));
                winning.ifPresent(workload -> saving.add(() -> keep(workload, calls)));
                return winningFigures("WinningPoSt meanwhile", calls);
            }

            @Override
            public void close() {
                probe.ifPresent(PeriodicProbe::close);
            }
        }
    }
}
