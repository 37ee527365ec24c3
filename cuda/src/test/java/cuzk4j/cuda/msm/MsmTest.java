package cuzk4j.cuda.msm;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.TestCard;
import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.bench.KernelBenchmark;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.ScriptedTask;
import cuzk4j.cuda.task.Workspace;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The card's MSM against blst's, in both groups, with and without affine rounds. */
class MsmTest {
    @AutoClose
    private final TestCard test = new TestCard();

    private final Random random = new Random(11);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 31, 33, 700})
    void awkwardLengths(int length) {
        check(list(length, _ -> Fr.random(random)), list(length, _ -> Fr.random(random)));
    }

    @Test
    void edgeScalars() {
        Fr half = Fr.of(Fr.MODULUS.shiftRight(1));
        Fr top = Fr.of(BigInteger.ONE.shiftLeft(254));
        List<Fr> edges = List.of(Fr.ZERO, Fr.ONE, Fr.ONE.negate(), half, half.add(Fr.ONE), top, top.subtract(Fr.ONE));
        List<Fr> scalars = list(262, i -> i < 255 ? Fr.of(2).pow(i) : edges.get(i - 255));
        check(list(262, _ -> Fr.random(random)), scalars);
    }

    @Test
    void allScalarsZero() {
        check(list(40, _ -> Fr.random(random)), Collections.nCopies(40, Fr.ZERO));
    }

    /** Chunks and counted tiles cut each other, one tile is empty, and one stretch has no zeros. */
    @Test
    void nearlyAllScalarsZero() {
        int length = 3 * 8192 + 77;
        List<Fr> scalars = list(length, i -> {
            boolean present = i / 8192 != 1 && (random.nextInt(200) == 0 || i % 8192 < 40 || i % 8192 > 8150);
            return present ? Fr.random(random) : Fr.ZERO;
        });
        List<Fr> logarithms = list(length, i -> Fr.of(i + 1));
        check(Query.H, G1.GROUP, logarithms, scalars, TestCard.cutSmall(0, OptionalInt.empty()));
    }

    @Test
    void allScalarsEqual() {
        check(list(600, _ -> Fr.random(random)), Collections.nCopies(600, Fr.random(random)));
    }

    @Test
    void aPointMeetsItself() {
        check(Collections.nCopies(130, Fr.random(random)), Collections.nCopies(130, Fr.random(random)));
    }

    @Test
    void aPointMeetsItsNegativeAndInfinity() {
        Fr point = Fr.random(random);
        List<Fr> choices = List.of(point, point.negate(), Fr.ZERO, point.add(point));
        check(list(200, _ -> choices.get(random.nextInt(4))), Collections.nCopies(200, Fr.random(random)));
        check(list(64, i -> choices.get(i % 2)), Collections.nCopies(64, Fr.random(random)));
    }

    @Test
    void theBenchmarksCheckOut() {
        assertThat(KernelBenchmark.msm(0, 13, 1)).hasSize(1);
        assertThat(KernelBenchmark.ntt(0, 12, 2)).hasSize(2);
    }

    /** The bases are the generator times {@code logarithms}. */
    private void check(List<Fr> logarithms, List<Fr> scalars) {
        for (int rounds : new int[] {0, 1, 3, 6}) {
            Limits limits = TestCard.cutSmall(0, OptionalInt.of(rounds));
            check(Query.H, G1.GROUP, logarithms, scalars, limits);
            check(Query.B_G2, G2.GROUP, logarithms, scalars, limits);
        }
    }

    private <P extends Point<P>> void check(
            Query query, Group<P> group, List<Fr> logarithms, List<Fr> scalars, Limits limits) {
        try (Arena arena = Arena.ofConfined();
                CardMemory memory = new CardMemory(test.card, TestCard.NO_HEADROOM)) {
            var points = group.toArray(
                    logarithms.stream().map(group.generator()::multiply).toList(), arena);
            Region resident = memory.allocate(points.byteSize());
            Region values = memory.allocate((long) Fr.BYTES * scalars.size());
            test.card.compute().write(points, resident);
            test.card.compute().write(scalars, values);
            Workspace workspace = new Workspace(test.card, memory, Lane.BULK);
            workspace.resize(8 << 20);
            Bases bases = Bases.allResident(test.card, query, resident);

            P sum = new ScriptedTask<P>(workspace, script -> {
                        AdaptiveMsm msm = new AdaptiveMsm(
                                test.card, limits, bases, new Scalars.Dense(values, 1), workspace.scratch());
                        msm.write(script);
                        return () -> msm.result(group);
                    })
                    .run();

            assertThat(sum)
                    .as("%s with %s", query, limits.affineRounds())
                    .isEqualTo(group.multiScalar(points, scalars));
        }
    }

    private static List<Fr> list(int length, IntFunction<Fr> element) {
        return IntStream.range(0, length).mapToObj(element).toList();
    }
}
