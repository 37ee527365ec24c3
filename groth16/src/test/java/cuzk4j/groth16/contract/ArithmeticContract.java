package cuzk4j.groth16.contract;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.prepare.CpuArithmetic;
import cuzk4j.groth16.prepare.PointArithmetic;
import cuzk4j.groth16.prepare.Preparation;
import cuzk4j.groth16.prepare.Tile;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds for each back end's part in preparing a key. */
public abstract class ArithmeticContract {
    private static final Trapdoor TRAPDOOR = Trapdoor.fromSeed(9);
    private static final Fr ZETA = Fr.of(new BigInteger("d201000000010000", 16)).square();

    @TempDir
    Path directory;

    /** A test is skipped by an assumption that fails here. */
    protected abstract PointArithmetic open(int logDomain);

    /** Domains of 2^3 (full), 2^4, 2^7 (half of it padding) and 2^8. */
    @ParameterizedTest
    @CsvSource({"1, 3", "2, 1", "3, 18", "5, 45"})
    @Tag("slow")
    void theKeyFromTheFileEqualsTheKeyFromTheTrapdoor(int links, int bits) {
        Circuit circuit = new ChainCircuit(links, bits).circuit;
        Path derived = directory.resolve("derived.prepared");
        try (PointArithmetic arithmetic = open(circuit.logDomain());
                Backend cpu = new CpuBackend(Workers.common())) {
            ChainFiles files = ChainFiles.write(cpu, circuit, TRAPDOOR, directory);
            try (ParameterFile original = files.original()) {
                new Preparation(circuit, original, arithmetic, Workers.common())
                        .run(derived, directory, false, (_, _, _) -> {});
            }
            assertThat(derived).hasSameBinaryContentAs(files.prepared());
        }
    }

    @Test
    void multipliesByEdgeAndRandomScalars() {
        Random random = new Random(1);
        Fr halfZeta = ZETA.multiply(Fr.of(2).invert());
        List<Fr> scalars = new ArrayList<>();
        for (int a = -9; a <= 9; a++) {
            for (int b = -4; b <= 4; b++) {
                scalars.add(Fr.of(a).add(ZETA.multiply(Fr.of(b))));
            }
        }
        for (int near = -2; near <= 2; near++) {
            for (Fr corner : List.of(halfZeta, halfZeta.multiply(ZETA), halfZeta.multiply(ZETA.add(Fr.ONE)))) {
                scalars.addAll(List.of(corner.add(Fr.of(near)), corner.negate().add(Fr.of(near))));
            }
        }
        IntStream.range(0, 255)
                .forEach(bit -> scalars.add(bit % 2 == 0 ? Fr.of(2).pow(bit) : Fr.random(random)));
        List<G1> points = IntStream.range(0, scalars.size())
                .mapToObj(i -> i % 50 == 49 ? G1.INFINITY : G1.GENERATOR.multiply(Fr.random(random)))
                .toList();

        try (PointArithmetic arithmetic = open(10);
                Arena arena = Arena.ofShared()) {
            MemorySegment array = G1.GROUP.toArray(points, arena);
            FrVector vector = FrVector.of(arena, scalars.toArray(Fr[]::new));
            G1 sum = arithmetic.sumOfProducts(array, vector);
            arithmetic.multiply(array, vector);

            G1 expectedSum = G1.INFINITY;
            for (int i = 0; i < points.size(); i++) {
                G1 expected = points.get(i).multiply(scalars.get(i));
                assertThat(G1.fromAffine(G1.GROUP.element(array, i)))
                        .as("times %s", scalars.get(i))
                        .isEqualTo(expected);
                expectedSum = expectedSum.add(expected);
            }
            assertThat(sum).isEqualTo(expectedSum);
        }
    }

    @Test
    void sumsEqualOppositeAndAbsentPoints() {
        G1 p = G1.GENERATOR.multiply(Fr.of(77));
        try (PointArithmetic arithmetic = open(10);
                Arena arena = Arena.ofShared()) {
            MemorySegment array = G1.GROUP.toArray(List.of(p, p, G1.INFINITY, p, p, p.negate(), p, G1.INFINITY), arena);
            FrVector threes =
                    FrVector.of(arena, Collections.nCopies(8, Fr.of(3)).toArray(Fr[]::new));

            assertThat(arithmetic.sumOfProducts(array, threes)).isEqualTo(p.multiply(Fr.of(12)));
        }
    }

    /** Its twiddles need both of a card's tables of powers. Only one lane holds points, which keeps it quick. */
    @ParameterizedTest
    @CsvSource({"false, 0", "false, 5", "true, 0", "true, 7"})
    @Tag("slow")
    void aTileOfALargeTransformEqualsTheCpus(boolean second, int index) {
        int log = 16;
        Tile tile = new Tile(new Tile.Recipe(log, Fr.rootOfUnity(log).invert(), Fr.of(11), true), second, index);
        try (PointArithmetic arithmetic = open(log);
                Arena arena = Arena.ofShared()) {
            MemorySegment points = arena.allocate((long) tile.points() * G1.AFFINE_BYTES, Long.BYTES);
            G1.GENERATOR.storeAffine(G1.GROUP.element(points, tile.points() - 1));
            MemorySegment expected =
                    arena.allocate(points.byteSize(), Long.BYTES).copyFrom(points);

            arithmetic.transform(tile, points);
            new CpuArithmetic(Workers.common()).transform(tile, expected);

            assertThat(G1.fromAffine(G1.GROUP.element(points, (1 << tile.logLanes()) - 1))
                            .isInfinity())
                    .isFalse();
            assertThat(points.mismatch(expected)).isEqualTo(-1);
        }
    }
}
