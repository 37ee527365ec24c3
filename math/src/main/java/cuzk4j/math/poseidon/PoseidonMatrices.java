package cuzk4j.math.poseidon;

import cuzk4j.math.Fr;
import java.util.Arrays;

/** The little linear algebra that deriving Poseidon's constants takes. A matrix is an array of rows. */
final class PoseidonMatrices {
    private PoseidonMatrices() {}

    static Fr[][] identity(int size) {
        Fr[][] rows = new Fr[size][size];
        for (int i = 0; i < size; i++) {
            Arrays.fill(rows[i], Fr.ZERO);
            rows[i][i] = Fr.ONE;
        }
        return rows;
    }

    /** The row vector times the matrix: the matrix's rows, weighted and summed. */
    static Fr[] multiply(Fr[] weights, Fr[][] matrix) {
        Fr[] sum = scale(matrix[0], weights[0]);
        for (int i = 1; i < weights.length; i++) {
            sum = add(sum, scale(matrix[i], weights[i]));
        }
        return sum;
    }

    static Fr[][] multiply(Fr[][] left, Fr[][] right) {
        return Arrays.stream(left).map(row -> multiply(row, right)).toArray(Fr[][]::new);
    }

    static Fr[] add(Fr[] left, Fr[] right) {
        Fr[] sum = new Fr[left.length];
        Arrays.setAll(sum, i -> left[i].add(right[i]));
        return sum;
    }

    /** Gauss-Jordan elimination. The matrix must be invertible. */
    static Fr[][] invert(Fr[][] matrix) {
        Fr[][] rows = matrix.clone();
        Fr[][] inverse = identity(rows.length);
        for (int column = 0; column < rows.length; column++) {
            int pivot = column;
            while (rows[pivot][column].isZero()) {
                pivot++;
            }
            swap(rows, column, pivot);
            swap(inverse, column, pivot);
            Fr toOne = rows[column][column].invert();
            rows[column] = scale(rows[column], toOne);
            inverse[column] = scale(inverse[column], toOne);
            for (int row = 0; row < rows.length; row++) {
                if (row != column) {
                    Fr toZero = rows[row][column].negate();
                    rows[row] = add(rows[row], scale(rows[column], toZero));
                    inverse[row] = add(inverse[row], scale(inverse[column], toZero));
                }
            }
        }
        return inverse;
    }

    /** The rows one after another, as {@link FrArrays} takes them. */
    static long[] flatten(Fr[]... rows) {
        Fr[] all = Arrays.stream(rows).flatMap(Arrays::stream).toArray(Fr[]::new);
        long[] flat = new long[4 * all.length];
        for (int i = 0; i < all.length; i++) {
            all[i].store(flat, i);
        }
        return flat;
    }

    private static Fr[] scale(Fr[] row, Fr factor) {
        Fr[] scaled = new Fr[row.length];
        Arrays.setAll(scaled, i -> row[i].multiply(factor));
        return scaled;
    }

    private static void swap(Fr[][] rows, int i, int j) {
        Fr[] held = rows[i];
        rows[i] = rows[j];
        rows[j] = held;
    }
}
