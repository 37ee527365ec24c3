package cuzk4j.r1cs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * Multiplies a circuit's matrices by a witness on the host: the twin of the card's evaluation. Any number of threads
 * may use one evaluator.
 */
public final class Evaluator {
    private static final int LIMBS = Fr.BYTES / Long.BYTES;

    private final Witness witness;
    private final Circuit circuit;
    private final long[] coefficients;

    public Evaluator(Witness witness) {
        this.witness = witness;
        this.circuit = witness.circuit();
        List<Fr> dictionary = circuit.coefficients();
        coefficients = new long[dictionary.size() * LIMBS];
        for (int i = 0; i < dictionary.size(); i++) {
            dictionary.get(i).store(coefficients, i);
        }
    }

    /**
     * Writes A·w, B·w and C·w for the rows of one instance, in Montgomery form. Row i of the circuit goes to element i
     * of each vector.
     */
    public void evaluate(Instance instance, MemorySegment a, MemorySegment b, MemorySegment c) {
        Template template = circuit.templates().get(instance.template());
        Values values = new Values(instance, template);
        values.multiplyInto(a, instance.firstRow(), template.a());
        values.multiplyInto(b, instance.firstRow(), template.b());
        values.multiplyInto(c, instance.firstRow(), template.c());
    }

    /** The first row of the circuit in which a · b differs from c. */
    public OptionalInt firstUnsatisfied() {
        for (Instance instance : circuit.instances()) {
            OptionalInt row = firstUnsatisfied(instance);
            if (row.isPresent()) {
                return row;
            }
        }
        return OptionalInt.empty();
    }

    /** The first row of one instance in which a · b differs from c, by its number in the circuit. */
    public OptionalInt firstUnsatisfied(Instance instance) {
        Template template = circuit.templates().get(instance.template());
        Values values = new Values(instance, template);
        long[] left = new long[LIMBS];
        long[] right = new long[LIMBS];
        for (int row = 0; row < template.rows(); row++) {
            values.sum(left, template.a(), row);
            values.sum(right, template.b(), row);
            FrArrays.multiply(left, 0, left, 0, right, 0);
            values.sum(right, template.c(), row);
            if (!Arrays.equals(left, right)) {
                return OptionalInt.of(instance.firstRow() + row);
            }
        }
        return OptionalInt.empty();
    }

    /** The values that one instance reads, looked up once. */
    private final class Values {
        private static final int ZERO = -1;
        private static final int ONE = -2;

        /** For each variable of the template: its element in the witness's fields, or the value of a bit. */
        private final int[] places;

        private final long[] term = new long[LIMBS];

        Values(Instance instance, Template template) {
            VariableSet fields = circuit.fields();
            places = new int[template.width()];
            for (int local = 0; local < places.length; local++) {
                int variable = instance.variable(local);
                if (fields.contains(variable)) {
                    places[local] = fields.rank(variable);
                } else {
                    places[local] = witness.bit(variable) ? ONE : ZERO;
                }
            }
        }

        void multiplyInto(MemorySegment vector, int firstRow, Matrix matrix) {
            long[] sum = new long[LIMBS];
            for (int row = 0; row < matrix.rowStart().length - 1; row++) {
                sum(sum, matrix, row);
                for (int limb = 0; limb < LIMBS; limb++) {
                    vector.setAtIndex(JAVA_LONG, (long) (firstRow + row) * LIMBS + limb, sum[limb]);
                }
            }
        }

        void sum(long[] sum, Matrix matrix, int row) {
            Arrays.fill(sum, 0);
            for (int i = matrix.rowStart()[row]; i < matrix.rowStart()[row + 1]; i++) {
                addTerm(sum, matrix.coefficient()[i], places[matrix.variable()[i]]);
            }
        }

        private void addTerm(long[] sum, int coefficient, int place) {
            if (place == ONE) {
                FrArrays.add(sum, 0, sum, 0, coefficients, coefficient);
            } else if (place != ZERO) {
                for (int limb = 0; limb < LIMBS; limb++) {
                    term[limb] = witness.fields().getAtIndex(JAVA_LONG, (long) place * LIMBS + limb);
                }
                if (coefficient != 0) {
                    FrArrays.multiply(term, 0, term, 0, coefficients, coefficient);
                }
                FrArrays.add(sum, 0, sum, 0, term, 0);
            }
        }
    }
}
