package cuzk4j.math.curve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.math.Fr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PointTest {
    private final Random random = new Random(2);
    private final Arena arena = Arena.ofAuto();

    static List<Group<?>> groups() {
        return List.of(G1.GROUP, G2.GROUP);
    }

    @Test
    void generatorsAreTheStandardOnes() {
        assertThat(G1.GENERATOR.toString()).startsWith("97f1d3a73197d7942695638c4fa9ac0f");
        assertThat(G2.GENERATOR.toString()).startsWith("93e02b6052719f607dacd3a088274f65");
    }

    @ParameterizedTest
    @MethodSource("groups")
    <P extends Point<P>> void followsTheGroupLaw(Group<P> group) {
        Fr a = Fr.random(random);
        Fr b = Fr.random(random);
        P p = group.generator().multiply(a);
        assertThat(p.add(group.generator().multiply(b)))
                .isEqualTo(group.generator().multiply(a.add(b)));
        assertThat(p.twice()).isEqualTo(p.multiply(Fr.of(2))).isNotEqualTo(p);
        assertThat(p.add(p.negate())).isEqualTo(group.infinity());
        assertThat(p.add(group.infinity())).isEqualTo(p);
        assertThat(p.multiply(Fr.ZERO).isInfinity()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("groups")
    <P extends Point<P>> void encodingsRoundTrip(Group<P> group) {
        List<P> points = List.of(group.generator().multiply(Fr.random(random)), group.infinity());
        MemorySegment array = group.toArray(points, arena);
        group.serializeAll(array);
        for (int i = 0; i < points.size(); i++) {
            P point = points.get(i);
            assertThat(group.decompress(point.compress())).isEqualTo(point);
            assertThat(group.deserialize(point.serialize())).isEqualTo(point);
            assertThat(group.element(array, i).mismatch(MemorySegment.ofArray(point.serialize())))
                    .isNegative();
        }
        assertThat(group.deserializeAll(array)).isEmpty();
        assertThat(array.mismatch(group.toArray(points, arena))).isNegative();
    }

    @ParameterizedTest
    @MethodSource("groups")
    void refusesBytesThatAreNoPoint(Group<?> group) {
        byte[] offCurve = group.generator().serialize();
        offCurve[offCurve.length - 1] ^= 1;
        byte[] compressed = Arrays.copyOf(group.generator().compress(), group.affineBytes());
        for (byte[] bytes : List.of(offCurve, compressed, new byte[group.affineBytes()], new byte[5])) {
            assertThatThrownBy(() -> group.deserialize(bytes)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void refusesAPointOutsideTheSubgroup() {
        byte[] xIsFour = new byte[48];
        xIsFour[0] = (byte) 0x80;
        xIsFour[47] = 4;
        assertThatThrownBy(() -> G1.GROUP.decompress(xIsFour)).hasMessageContaining("subgroup");
    }

    @ParameterizedTest
    @MethodSource("groups")
    <P extends Point<P>> void multiScalarEqualsItsDefinition(Group<P> group) {
        for (int count : new int[] {0, 1, 2, 3, 40}) {
            List<P> points = awkwardPoints(group, count);
            List<Fr> scalars = Stream.generate(this::awkwardScalar).limit(count).toList();
            P sum = group.infinity();
            for (int i = 0; i < count; i++) {
                sum = sum.add(points.get(i).multiply(scalars.get(i)));
            }
            assertThat(group.multiScalar(group.toArray(points, arena), scalars)).isEqualTo(sum);
        }
    }

    @ParameterizedTest
    @MethodSource("groups")
    <P extends Point<P>> void bucketsSumEqualOppositeAndInfinitePoints(Group<P> group) {
        List<P> points = awkwardPoints(group, 12);
        MemorySegment array = group.toArray(points, arena);
        for (int count : new int[] {1, 7, 2000}) {
            Buckets<P> buckets = new Buckets<>(group, count, arena);
            List<P> expected = new ArrayList<>(
                    Stream.generate(group::infinity).limit(count).toList());
            for (int i = 0; i < 4000; i++) {
                int bucket = random.nextInt(count);
                int index = random.nextInt(points.size());
                boolean negative = random.nextBoolean();
                buckets.add(bucket, array, index, negative);
                P point = negative ? points.get(index).negate() : points.get(index);
                expected.set(bucket, expected.get(bucket).add(point));
            }
            assertThat(buckets.sums().mismatch(group.toArray(expected, arena))).isNegative();
        }
    }

    @Test
    void pairingIsBilinearAndNotTrivial() {
        Fr a = Fr.random(random);
        Pairing left = Pairing.of(G1.GENERATOR.multiply(a), G2.GENERATOR).times(G1.INFINITY, G2.GENERATOR);
        assertThat(left.isOne()).isFalse();
        assertThat(left.times(G1.GENERATOR.negate(), G2.GENERATOR.multiply(a)).isOne())
                .isTrue();
    }

    private <P extends Point<P>> List<P> awkwardPoints(Group<P> group, int count) {
        return Stream.generate(() -> group.generator().multiply(awkwardScalar()))
                .limit(count)
                .toList();
    }

    private Fr awkwardScalar() {
        return random.nextBoolean() ? Fr.random(random) : Fr.of(random.nextInt(3) - 1);
    }
}
