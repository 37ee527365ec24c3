package cuzk4j.bench;

import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Run;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "witness",
        description = "Time only the host's work for a job: decoding, the vanilla check and the witnesses.")
final class WitnessBench extends HostMeasurement {
    private record Times(double decode, double check, double witnesses) {}

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Jobs, after one that warms up (default: 3).")
    private int count = 3;

    @Override
    protected void measure() throws IOException, InterruptedException {
        require(count > 0, "--count must be at least 1");
        super.measure();
    }

    @Override
    protected Run measure(Workload workload, Arena arena) {
        Witness witness = blankWitness(workload.id().circuit(), arena);
        time(workload, 0, witness);
        List<Times> jobs = IntStream.range(0, count)
                .mapToObj(number -> time(workload, number, witness))
                .toList();
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.count("jobs", count));
        figures.add(Figure.count("partitions a job", workload.id().partitions()));
        figures.addAll(Figure.spread("decoding", jobs.stream().mapToDouble(Times::decode)));
        figures.addAll(Figure.spread("vanilla check", jobs.stream().mapToDouble(Times::check)));
        figures.addAll(Figure.spread("all witnesses", jobs.stream().mapToDouble(Times::witnesses)));
        figures.add(Figure.bytes("one witness", Witness.bytes(witness.circuit())));
        figures.addAll(memory.peaks());
        return Run.of(workload.id() + ", witness only", figures, Map.of());
    }

    private static Times time(Workload workload, int number, Witness witness) {
        long start = System.nanoTime();
        Statement statement = workload.decode(number);
        return new Times(
                secondsSince(start),
                seconds(() -> statement.checkBeforeWitness(Workers.common())),
                seconds(() -> IntStream.range(0, statement.partitions())
                        .forEach(partition -> statement.fillWitness(partition, witness, Workers.common()))));
    }
}
