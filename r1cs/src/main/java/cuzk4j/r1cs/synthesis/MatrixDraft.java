package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.Matrix;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A matrix that grows by rows, over the circuit's own variable numbers. */
final class MatrixDraft {
    private final ToIntFunction<Fr> dictionary;
    private final IntStream.Builder rowStart = IntStream.builder().add(0);
    private final IntStream.Builder variables = IntStream.builder();
    private final IntStream.Builder coefficients = IntStream.builder();
    private int terms;

    MatrixDraft(ToIntFunction<Fr> dictionary) {
        this.dictionary = dictionary;
    }

    /** Adds a row with repeats merged and zeros dropped, since a variable that cancels has no base in the keys. */
    void addRow(Sum sum) {
        long[] order = new long[sum.size()];
        for (int term = 0; term < order.length; term++) {
            order[term] = (long) sum.variable(term) << Integer.SIZE | term;
        }
        Arrays.sort(order);
        int next = 0;
        while (next < order.length) {
            int variable = sum.variable((int) order[next]);
            Fr coefficient = sum.coefficient((int) order[next++]);
            while (next < order.length && sum.variable((int) order[next]) == variable) {
                coefficient = coefficient.add(sum.coefficient((int) order[next++]));
            }
            if (!coefficient.isZero()) {
                variables.add(variable);
                coefficients.add(dictionary.applyAsInt(coefficient));
                terms++;
            }
        }
        rowStart.add(terms);
    }

    /** Ends the matrix, giving each variable its number within the template. */
    Matrix build(IntUnaryOperator localNumber) {
        int[] local = variables.build().toArray();
        for (int term = 0; term < local.length; term++) {
            local[term] = localNumber.applyAsInt(local[term]);
        }
        return new Matrix(
                rowStart.build().toArray(), local, coefficients.build().toArray());
    }
}
