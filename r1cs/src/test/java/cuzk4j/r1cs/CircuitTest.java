package cuzk4j.r1cs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.math.Fr;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One template, (p - q) · s = 3t, placed twice. Variables 0 and 1 are inputs, 2 and 4 are bits, 3 and 5 numbers. */
class CircuitTest {
    private static final List<Fr> COEFFICIENTS = List.of(Fr.ONE, Fr.of(-1), Fr.of(3));
    private static final Template TEMPLATE = new Template(
            2,
            2,
            1,
            new Matrix(new int[] {0, 2}, new int[] {1, 2}, new int[] {0, 1}),
            new Matrix(new int[] {0, 1}, new int[] {3}, new int[] {0}),
            new Matrix(new int[] {0, 1}, new int[] {4}, new int[] {2}));
    private static final VariableSet FIELDS = VariableSet.of(new long[] {0b101011}, 6);

    private final Circuit circuit = circuit(new Instance(0, 1, 4, new int[] {3, 1}));

    @Test
    void appendsTheInputRowsAndDerivesTheDensities() {
        assertThat(List.of(circuit.constraints(), circuit.rows(), circuit.logDomain()))
                .containsExactly(2, 4, 2);
        assertThat(circuit.inA().words()).containsExactly(0b001011);
        assertThat(circuit.inB().words()).containsExactly(0b010100);
    }

    @Test
    void evaluatesEveryRow() {
        MemorySegment a = vector();
        MemorySegment b = vector();
        MemorySegment c = vector();
        Evaluator evaluator = new Evaluator(witness());
        circuit.instances().forEach(instance -> evaluator.evaluate(instance, a, b, c));

        assertThat(elements(a)).containsExactly(Fr.of(6), Fr.of(-5), Fr.ONE, Fr.of(7));
        assertThat(elements(b)).containsExactly(Fr.ONE, Fr.ZERO, Fr.ZERO, Fr.ZERO);
        assertThat(elements(c)).containsExactly(Fr.of(6), Fr.ZERO, Fr.ZERO, Fr.ZERO);
        assertThat(evaluator.firstUnsatisfied()).isEmpty();
    }

    @Test
    void findsTheRowThatFails() {
        Witness witness = witness();
        witness.set(4, Fr.ONE);

        assertThat(new Evaluator(witness).firstUnsatisfied()).hasValue(1);
    }

    @Test
    void refusesANumberInABit() {
        assertThatThrownBy(() -> witness().set(2, Fr.of(2))).hasMessageContaining("variable 2 is a bit");
    }

    @Test
    void refusesAGapInTheRows() {
        assertThatThrownBy(() -> circuit(new Instance(0, 2, 4, new int[] {3, 1})))
                .hasMessageContaining("should start at row 1");
    }

    @Test
    void listsTermsInTheOrderThatBindingGivesThem() {
        List<String> lines = new ArrayList<>();
        Listing.rows(circuit, 0, 99, lines::add);
        Listing.values(witness(), 1, 3, lines::add);

        assertThat(lines)
                .containsExactly(
                        "0: (-1·x0 + 1·x1) * (1·w0) = (3·w1)",
                        "1: (-1·x1 + 1·w1) * (1·w2) = (3·w3)",
                        "w1 = 2",
                        "w2 = 0");
    }

    @Test
    void digestsLeaveOutTermsThatCancelAfterBinding() {
        Circuit cancelling = circuit(new Instance(0, 1, 4, new int[] {3, 3}));

        assertThat(CircuitDigest.of(cancelling).terms()).containsExactly(2L, 2L, 2L);
    }

    @Test
    void theLastCheckpointIsTheDigest() {
        List<String> checkpoints = new ArrayList<>();
        CircuitDigest digest = CircuitDigest.of(circuit, 1, (hex, rows) -> checkpoints.add(rows + " " + hex));

        assertThat(checkpoints).hasSize(2).endsWith("2 " + digest.digest());
        assertThat(digest).isEqualTo(CircuitDigest.of(circuit));
    }

    private static Circuit circuit(Instance second) {
        Instance first = new Instance(0, 0, 2, new int[] {1, 0});
        return Circuit.of(2, 4, COEFFICIENTS, List.of(TEMPLATE), List.of(first, second), FIELDS, Map.of());
    }

    private Witness witness() {
        Witness witness = new Witness(circuit, MemorySegment.ofArray(new long[(int) Witness.bytes(circuit) / 8]));
        long[] values = {1, 7, 1, 2, 0, 0};
        for (int variable = 0; variable < values.length; variable++) {
            witness.set(variable, Fr.of(values[variable]));
        }
        return witness;
    }

    private MemorySegment vector() {
        return MemorySegment.ofArray(new long[4 * circuit.rows()]).fill((byte) 1);
    }

    private List<Fr> elements(MemorySegment vector) {
        return IntStream.range(0, circuit.rows())
                .mapToObj(row -> Fr.load(vector, row))
                .toList();
    }
}
