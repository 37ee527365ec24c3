package cuzk4j.groth16.prepare;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.synthesis.Constraint;
import cuzk4j.r1cs.synthesis.Numbers;
import cuzk4j.r1cs.synthesis.Recorder;
import cuzk4j.r1cs.synthesis.Sum;
import cuzk4j.r1cs.synthesis.Wire;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnSumsTest {
    private static final int ROWS = 6;
    private static final int VARIABLES = 90;

    /**
     * Rows repeat their coefficients, as those of SHA-256's additions do. With few different ones the waiting terms run
     * out first, and with many the products do, both in the middle of a row.
     */
    @ParameterizedTest
    @CsvSource({"-1, 3", "3, 5", "-6, 7"})
    void eachSumIsItsColumnTimesThePoints(int least, int bound) {
        Random random = new Random(1);
        List<int[]> matrix = IntStream.range(0, ROWS)
                .mapToObj(_ -> random.ints(VARIABLES, least, bound).toArray())
                .toList();
        List<Fr> logarithms =
                IntStream.range(0, ROWS).mapToObj(_ -> Fr.random(random)).toList();
        Circuit circuit = Recorder.compile(1, cs -> {
            List<Wire> wires = Numbers.allocate(cs, VARIABLES, _ -> Fr.ZERO);
            matrix.forEach(row -> cs.enforce(() -> new Constraint(sum(row, wires), Sum.zero(), Sum.zero())));
        });
        try (Arena arena = Arena.ofShared()) {
            MemorySegment rows = G1.GROUP.toArray(
                    logarithms.stream().map(G1.GENERATOR::multiply).toList(), arena);
            Points.Source source = (first, points) -> points.copyFrom(Points.slice(rows, first, Points.count(points)));
            ColumnSums sums = new ColumnSums(
                    new ColumnSums.Product(circuit, Template::a, source),
                    new CpuArithmetic(Workers.SERIAL),
                    1,
                    VARIABLES,
                    arena);

            sums.addRowsOf(circuit.instances());

            MemorySegment total = sums.total();
            for (int column = 0; column < VARIABLES; column++) {
                Fr expected = Fr.ZERO;
                for (int row = 0; row < ROWS; row++) {
                    expected = expected.add(logarithms.get(row).multiply(Fr.of(matrix.get(row)[column])));
                }
                assertThat(G1.fromAffine(G1.GROUP.element(total, column))).isEqualTo(G1.GENERATOR.multiply(expected));
            }
        }
    }

    private static Sum sum(int[] coefficients, List<Wire> wires) {
        Sum sum = Sum.zero();
        for (int i = 0; i < coefficients.length; i++) {
            sum = sum.plus(Fr.of(coefficients[i]), wires.get(i));
        }
        return sum;
    }
}
