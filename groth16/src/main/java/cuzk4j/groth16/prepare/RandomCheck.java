package cuzk4j.groth16.prepare;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.Shift;
import cuzk4j.groth16.cpu.CheckScalars;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.Buckets;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Tests a prepared key against its original with one random linear combination of all its points. {@link CheckScalars}
 * gives the combination, and the one of H and L that must have the same sum. The key is right if the two sides are equal.
 */
final class RandomCheck {
    private static final int MOST_LOG_CHUNK = 18;

    private final Circuit circuit;
    private final List<Shift> parts;
    private final ParameterFile original;
    private final PointArithmetic arithmetic;
    private final CheckScalars scalars;

    RandomCheck(Circuit circuit, Centre centre, ParameterFile original, PointArithmetic arithmetic) {
        this.circuit = circuit;
        this.parts = Shift.of(centre);
        this.original = original;
        this.arithmetic = arithmetic;
        this.scalars = new CheckScalars(circuit, centre, new SecureRandom());
    }

    /** Σ x·H. Its progress runs from 0 to just below 1. */
    G1 plainSide(Workers workers, DoubleConsumer progress) {
        G1 sum = G1.INFINITY;
        for (int i = 0; i < parts.size(); i++) {
            int before = i;
            sum = sum.add(partOfH(parts.get(i), workers, part -> progress.accept((before + part) / parts.size())));
        }
        return sum;
    }

    /** Σ r·G + Σ w·(L′ - L), with progress likewise. */
    G1 preparedSide(Path prepared, Workers workers, DoubleConsumer progress) {
        // A prepared file closes its original, so it gets one of its own.
        try (ParameterFile own = ParameterFile.open(original.path(), circuit);
                PreparedFile file = PreparedFile.open(prepared, own, circuit)) {
            int inputs = circuit.inputs();
            G1 sum = sum(
                            Points.of(file, Query.H, circuit),
                            circuit.rows(),
                            scalars::ofRow,
                            workers,
                            firstHalf(progress))
                    .add(sum(
                            shifts(file),
                            circuit.aux(),
                            j -> scalars.ofVariable(inputs + j),
                            workers,
                            secondHalf(progress)));
            original.requireUnchanged();
            return sum.add(G1.GROUP.multiScalar(
                    G1.GROUP.toArray(file.form().inputBases(), Arena.ofAuto()),
                    IntStream.range(0, inputs).mapToObj(scalars::ofVariable).toList()));
        }
    }

    private G1 partOfH(Shift part, Workers workers, DoubleConsumer progress) {
        try (Arena arena = Arena.ofShared()) {
            IntFunction<Fr> x = scalars.ofH(part, workers, arena, firstHalf(progress));
            return sum(Points.of(original, Query.H, circuit), Query.H.size(circuit), x, workers, secondHalf(progress));
        }
    }

    /** L′ - L. */
    private Points.Source shifts(PreparedFile file) {
        Points.Source prepared = Points.of(file, Query.L, circuit);
        Points.Source plain = Points.of(original, Query.L, circuit);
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

    private G1 sum(Points.Source source, int size, IntFunction<Fr> scalar, Workers workers, DoubleConsumer progress) {
        int chunk = 1 << Math.min(MOST_LOG_CHUNK, Tile.logPoints(circuit.logDomain()));
        int chunks = Math.ceilDiv(size, chunk);
        List<G1> sums = new ArrayList<>();
        workers.forEach(chunks, index -> {
            int first = index * chunk;
            int count = Math.min(chunk, size - first);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment points = Points.allocate(count, arena);
                source.read(first, points);
                FrVector factors = new FrVector(arena.allocate((long) count * Fr.BYTES, Long.BYTES));
                for (int i = 0; i < count; i++) {
                    factors.set(i, scalar.apply(first + i));
                }
                G1 sum = arithmetic.sumOfProducts(points, factors);
                synchronized (sums) {
                    progress.accept((double) sums.size() / chunks);
                    sums.add(sum);
                }
            }
        });
        return sums.stream().reduce(G1.INFINITY, G1::add);
    }

    private static DoubleConsumer firstHalf(DoubleConsumer progress) {
        return part -> progress.accept(part / 2);
    }

    private static DoubleConsumer secondHalf(DoubleConsumer progress) {
        return part -> progress.accept((1 + part) / 2);
    }
}
