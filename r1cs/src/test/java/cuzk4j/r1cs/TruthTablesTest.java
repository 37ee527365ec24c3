package cuzk4j.r1cs;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.synthesis.Recorder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TruthTablesTest {
    @Test
    void allOfSha256ButItsAdditionsHasAFewTables() {
        Circuit circuit = Recorder.compile(1, cs -> cs.compress(cs.bits(768, Recorder.noValues())));
        TruthTables truth = circuit.truthTables();
        int compression = circuit.instances().get(1).template();
        Matrix c = circuit.templates().get(compression).c();

        assertThat(truth.untabulated(compression))
                .hasSizeBetween(20, 30)
                .allMatch(row -> c.rowStart()[row + 1] - c.rowStart()[row] > Integer.SIZE);
        assertThat(truth.size()).isLessThan(20);
    }

    @Test
    void aRowHasNoTableIfAnyInstanceGivesItAFieldValue() {
        assertThat(twoCopiesWithFields(0b0001).tableOf(0, 0)).isNotEqualTo(TruthTables.NONE);
        assertThat(twoCopiesWithFields(0b0011).tableOf(0, 0)).isEqualTo(TruthTables.NONE);
        assertThat(twoCopiesWithFields(0b1001).tableOf(0, 0)).isEqualTo(TruthTables.NONE);
    }

    /** Each instance has the row x · 1 = y. Variable 1 is copied to 2, and that to 3. */
    private static TruthTables twoCopiesWithFields(long fields) {
        Template copy = new Template(1, 1, 1, only(1), only(0), only(2));
        List<Instance> instances = List.of(new Instance(0, 0, 2, new int[] {1}), new Instance(0, 1, 3, new int[] {2}));
        return Circuit.of(
                        1,
                        3,
                        List.of(Fr.ONE),
                        List.of(copy),
                        instances,
                        VariableSet.of(new long[] {fields}, 4),
                        Map.of())
                .truthTables();
    }

    private static Matrix only(int variable) {
        return new Matrix(new int[] {0, 1}, new int[] {variable}, new int[1]);
    }
}
