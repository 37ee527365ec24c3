package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import java.util.Arrays;
import java.util.List;

/**
 * A reusable view of one side of one row, as the circuit has it once the instance is bound: variables ascending,
 * repeats merged and zeros dropped.
 */
final class BoundSum {
    private final List<Fr> dictionary;
    private final byte[][] encodedDictionary;
    private long[] order = {};
    private int[] variables = {};
    private byte[][] coefficients = {};
    private int size;

    BoundSum(Circuit circuit) {
        dictionary = circuit.coefficients();
        encodedDictionary = dictionary.stream().map(Fr::toBytes).toArray(byte[][]::new);
    }

    /** Loads a row, which is counted from the instance's first. */
    void load(Instance instance, Matrix matrix, int row) {
        int first = matrix.rowStart()[row];
        int count = matrix.rowStart()[row + 1] - first;
        if (order.length < count) {
            order = new long[count];
            variables = new int[count];
            coefficients = new byte[count][];
        }
        boolean ascending = true;
        for (int i = 0; i < count; i++) {
            long variable = instance.variable(matrix.variable()[first + i]);
            order[i] = variable << Integer.SIZE | matrix.coefficient()[first + i];
            ascending &= i == 0 || order[i - 1] < order[i];
        }
        if (!ascending) {
            Arrays.sort(order, 0, count);
        }
        merge(count);
    }

    int size() {
        return size;
    }

    int variable(int term) {
        return variables[term];
    }

    /** 32 little-endian bytes. */
    byte[] coefficient(int term) {
        return coefficients[term];
    }

    private void merge(int count) {
        size = 0;
        int end;
        for (int start = 0; start < count; start = end) {
            int variable = (int) (order[start] >>> Integer.SIZE);
            end = start + 1;
            while (end < count && order[end] >>> Integer.SIZE == variable) {
                end++;
            }
            if (end == start + 1) {
                append(variable, encodedDictionary[(int) order[start]]);
            } else {
                appendTotal(variable, start, end);
            }
        }
    }

    private void appendTotal(int variable, int start, int end) {
        Fr total = Fr.ZERO;
        for (int i = start; i < end; i++) {
            total = total.add(dictionary.get((int) order[i]));
        }
        if (!total.isZero()) {
            append(variable, total.toBytes());
        }
    }

    private void append(int variable, byte[] coefficient) {
        variables[size] = variable;
        coefficients[size++] = coefficient;
    }
}
