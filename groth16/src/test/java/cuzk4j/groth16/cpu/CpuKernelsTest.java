package cuzk4j.groth16.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.cpu.CpuTask.Plan;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.TextbookNtt;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The CPU back end's fast parts against their plain twins. */
class CpuKernelsTest {
    private final Random random = new Random(5);
    private final Arena arena = Arena.ofAuto();

    static List<Group<?>> groups() {
        return List.of(G1.GROUP, G2.GROUP);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 7, 12, 14})
    void transformsEqualThePlainOne(int logSize) {
        int size = 1 << logSize;
        List<Fr> coefficients = randomScalars(size);
        List<Fr> values = TextbookNtt.forward(coefficients);
        Transform transform = new Transform(size, Fr.rootOfUnity(logSize), arena);

        FrVector natural = vector(coefficients);
        run(transform.toReversed(natural));
        assertThat(reversed(elements(natural))).isEqualTo(values);

        FrVector reversed = vector(reversed(coefficients));
        run(transform.fromReversed(reversed));
        assertThat(elements(reversed)).isEqualTo(values);
    }

    @Test
    void digitsAddUpToTheScalarAtEveryWidth() {
        List<Fr> scalars = awkwardScalars(30);
        FrVector plain = plain(scalars);
        for (int bits = 2; bits <= 16; bits++) {
            BoothWindows windows = new BoothWindows(bits);
            for (int i = 0; i < scalars.size(); i++) {
                Fr sum = Fr.ZERO;
                for (int window = 0; window < windows.count(); window++) {
                    int digit = windows.digit(plain, i, window);
                    assertThat(Math.abs(digit)).isLessThanOrEqualTo(windows.magnitudes());
                    sum = sum.add(Fr.of(digit).multiply(windows.weight(window)));
                }
                assertThat(sum).isEqualTo(scalars.get(i));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("groups")
    <P extends Point<P>> void fixedBaseEqualsPlainMultiplication(Group<P> group) {
        List<Fr> scalars = awkwardScalars(40);
        List<P> expected = scalars.stream().map(group.generator()::multiply).toList();
        assertThat(multiples(group, scalars).mismatch(group.toArray(expected, arena)))
                .isNegative();
    }

    @ParameterizedTest
    @MethodSource("groups")
    <P extends Point<P>> void multiScalarEqualsBlsts(Group<P> group) {
        MemorySegment bases = multiples(group, awkwardScalars(1100));
        for (List<Fr> scalars : List.of(
                List.<Fr>of(), randomScalars(1), awkwardScalars(1100), Collections.nCopies(1025, Fr.random(random)))) {
            PointSum<P> sum = new PointSum<>(group, bases);
            run(List.of(sum.addProducts(TaskStage.SETUP, new Terms.Dense(scalars.size()), plain(scalars))));
            assertThat(sum.total()).isEqualTo(group.multiScalar(bases, scalars));
        }
    }

    private <P extends Point<P>> MemorySegment multiples(Group<P> group, List<Fr> scalars) {
        FixedBase<P> table = new FixedBase<>(group, scalars.size(), arena);
        run(List.of(table.prepare(TaskStage.SETUP)));
        return table.multiply(scalars.toArray(Fr[]::new), arena);
    }

    private static void run(List<Phase> phases) {
        new CpuTask<>(new CpuThreads(Workers.common()), CpuLane.unshared(), _ -> new Plan<>(phases, () -> true)).run();
    }

    private List<Fr> randomScalars(int count) {
        return Stream.generate(() -> Fr.random(random)).limit(count).toList();
    }

    /** Half are zero, one or minus one. */
    private List<Fr> awkwardScalars(int count) {
        return Stream.generate(() -> random.nextBoolean() ? Fr.random(random) : Fr.of(random.nextInt(3) - 1))
                .limit(count)
                .toList();
    }

    private FrVector plain(List<Fr> scalars) {
        return vector(scalars.stream().map(BoothWindows.TO_PLAIN::multiply).toList());
    }

    private FrVector vector(List<Fr> elements) {
        return FrVector.of(arena, elements.toArray(Fr[]::new));
    }

    private static List<Fr> elements(FrVector vector) {
        return IntStream.range(0, vector.size()).mapToObj(vector::get).toList();
    }

    private static List<Fr> reversed(List<Fr> elements) {
        return IntStream.range(0, elements.size())
                .mapToObj(i -> elements.get(ReversedPowers.reverse(i, elements.size())))
                .toList();
    }
}
