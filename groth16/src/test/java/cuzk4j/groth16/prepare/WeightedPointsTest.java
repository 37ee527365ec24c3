package cuzk4j.groth16.prepare;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.groth16.Shift;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.synthesis.Numbers;
import cuzk4j.r1cs.synthesis.Recorder;
import cuzk4j.r1cs.synthesis.Sum;
import cuzk4j.r1cs.synthesis.Wire;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightedPointsTest {
    private static final G1 POINT = G1.GENERATOR.multiply(Fr.of(77));

    /** The circuit has the row x · y = z, that of the constant one, and padding. */
    @ParameterizedTest
    @CsvSource({"0, 1", "-1, 2", "2, -2", "12345, 0"})
    void aRowsPointIsMultipliedByItsOffsetAndThePaddingsByZero(long alpha, long beta) {
        Circuit circuit = Recorder.compile(1, cs -> {
            List<Wire> factors = Numbers.allocate(cs, 2, _ -> Fr.ZERO);
            Wire _ = cs.usually(
                    "product",
                    factors,
                    List.of(Fr.of(alpha), Fr.of(beta)),
                    system -> Numbers.multiply(system, Sum.of(factors.getFirst()), Sum.of(factors.getLast())));
        });

        assertThat(weighted(circuit, Shift.B)).containsExactly(POINT.multiply(Fr.of(alpha)), G1.INFINITY, G1.INFINITY);
        assertThat(weighted(circuit, Shift.A)).containsExactly(POINT.multiply(Fr.of(beta)), G1.INFINITY, G1.INFINITY);
    }

    private static List<G1> weighted(Circuit circuit, Shift shift) {
        MemorySegment points = G1.GROUP.toArray(List.of(POINT, POINT, POINT), Arena.ofAuto());
        new WeightedPoints((_, _) -> {}, circuit.centre(), shift).read(0, points);
        return IntStream.range(0, 3)
                .mapToObj(i -> G1.fromAffine(G1.GROUP.element(points, i)))
                .toList();
    }
}
