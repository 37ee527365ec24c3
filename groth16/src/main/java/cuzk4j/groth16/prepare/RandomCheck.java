package cuzk4j.groth16.prepare;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.cpu.CheckScalars;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.Buckets;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Tests a prepared key against its original with one random linear combination of all its points. {@link CheckScalars}
 * gives the combination, and the one of H and L that must have the same sum.
 */
final class RandomCheck {
    private static final int MOST_LOG_CHUNK = 18;

    /** G, L′, and for each of the two parts of H's scalars their making and their sum. */
    private static final int STAGES = 6;

    private final Circuit circuit;
    private final PreparedFile file;
    private final PointArithmetic arithmetic;
    private final Workers workers;
    private final DoubleConsumer progress;
    private int stagesDone;

    RandomCheck(
            Circuit circuit, PreparedFile file, PointArithmetic arithmetic, Workers workers, DoubleConsumer progress) {
        this.circuit = circuit;
        this.file = file;
        this.arithmetic = arithmetic;
        this.workers = workers;
        this.progress = progress;
    }

    boolean passes() {
        try (CheckScalars scalars = new CheckScalars(circuit, workers, new SecureRandom())) {
            int inputs = circuit.inputs();
            G1 prepared = file.form()
                    .inputBases()
                    .getFirst()
                    .multiply(scalars.ofVariable(0).subtract(Fr.ONE))
                    .add(file.form()
                            .inputTerm(IntStream.range(1, inputs)
                                    .mapToObj(scalars::ofVariable)
                                    .toList()))
                    .add(sum(Points.of(file, Query.H, circuit), circuit.rows(), scalars::ofRow))
                    .add(sum(shifts(), circuit.aux(), j -> scalars.ofVariable(inputs + j)));
            G1 plain = G1.INFINITY;
            for (CheckScalars.Part part : CheckScalars.Part.values()) {
                IntFunction<Fr> ofH = scalars.ofH(part, this::report);
                stagesDone++;
                plain = plain.add(sum(Points.of(file.original(), Query.H, circuit), Query.H.size(circuit), ofH));
            }
            progress.accept(1);
            return prepared.equals(plain);
        }
    }

    /** L′ - L. */
    private Points.Source shifts() {
        Points.Source prepared = Points.of(file, Query.L, circuit);
        Points.Source plain = Points.of(file.original(), Query.L, circuit);
        return (first, points) -> {
            try (Arena arena = Arena.ofConfined()) {
                Buckets<G1> differences = new Buckets<>(G1.GROUP, Points.count(points), arena);
                for (boolean subtract : new boolean[] {false, true}) {
                    (subtract ? plain : prepared).read(first, points);
                    for (int i = 0; i < Points.count(points); i++) {
                        differences.add(i, points, i, subtract);
                    }
                }
                points.copyFrom(differences.sums());
            }
        };
    }

    private G1 sum(Points.Source source, int size, IntFunction<Fr> scalar) {
        int chunk = 1 << Math.min(MOST_LOG_CHUNK, Tile.logPoints(circuit.logDomain()));
        int chunks = Math.ceilDiv(size, chunk);
        List<G1> sums = new ArrayList<>();
        workers.forEach(chunks, index -> {
            int first = index * chunk;
            int count = Math.min(chunk, size - first);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment points = Points.allocate(count, arena);
                source.read(first, points);
                FrVector scalars = new FrVector(arena.allocate((long) count * Fr.BYTES, Long.BYTES));
                for (int i = 0; i < count; i++) {
                    scalars.set(i, scalar.apply(first + i));
                }
                G1 sum = arithmetic.sumOfProducts(points, scalars);
                synchronized (sums) {
                    report((double) sums.size() / chunks);
                    sums.add(sum);
                }
            }
        });
        stagesDone++;
        return sums.stream().reduce(G1.INFINITY, G1::add);
    }

    private void report(double ofStage) {
        progress.accept((stagesDone + ofStage) / STAGES);
    }
}
