package cuzk4j.bench;

import cuzk4j.bench.report.Run;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.bench.traffic.WorkloadOptions;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.terminal.Progress;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A mode that times the host's share of a job, and needs no daemon, card or parameters. */
abstract class HostMeasurement extends Measurement {
    @Parameters(
            paramLabel = "ID|FILE",
            arity = "1..*",
            completionCandidates = CircuitIds.class,
            description = "Circuits, or request files.")
    private List<String> sources;

    @Mixin
    private WorkloadOptions workloadOptions;

    /** Measures one circuit. The arena is closed when the run ends. */
    protected abstract Run measure(Workload workload, Arena arena);

    @Override
    protected void measure() throws IOException, InterruptedException {
        List<CompletableFuture<Workload>> making =
                List.copyOf(workloadOptions.prepare(sources, _ -> 1).values());
        for (Workload workload : showing(
                "making samples",
                () -> making.stream().map(CompletableFuture::join).toList())) {
            attempt(
                    workload.id().toString(),
                    () -> publish(measureAlone(workload).withNotes(workloadOptions.filling())));
        }
    }

    private Run measureAlone(Workload workload) {
        try (Arena arena = Arena.ofShared();
                Progress _ = Progress.start(err(), "measuring " + workload.id())) {
            return measure(workload, arena);
        }
    }

    static Witness blankWitness(Circuit circuit, Arena arena) {
        return new Witness(circuit, arena.allocate(Witness.bytes(circuit), Long.BYTES));
    }

    static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return secondsSince(start);
    }
}
