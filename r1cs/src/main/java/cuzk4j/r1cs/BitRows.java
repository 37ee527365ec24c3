package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import java.util.List;

/** Finds the rows (1 - x) · x = 0 of a template. Prepared files depend on this rule, so it is part of their format. */
final class BitRows {
    private static final Fr MINUS_ONE = Fr.ONE.negate();

    private BitRows() {}

    static boolean isBitRow(Template template, int row, List<Fr> coefficients) {
        if (terms(template.a(), row) != 2 || terms(template.b(), row) != 1 || terms(template.c(), row) != 0) {
            return false;
        }
        int x = template.b().variable()[template.b().rowStart()[row]];
        return coefficient(template.b(), row, x, coefficients).equals(Fr.ONE)
                && coefficient(template.a(), row, 0, coefficients).equals(Fr.ONE)
                && coefficient(template.a(), row, x, coefficients).equals(MINUS_ONE);
    }

    private static int terms(Matrix matrix, int row) {
        return matrix.rowStart()[row + 1] - matrix.rowStart()[row];
    }

    private static Fr coefficient(Matrix matrix, int row, int variable, List<Fr> coefficients) {
        for (int term = matrix.rowStart()[row]; term < matrix.rowStart()[row + 1]; term++) {
            if (matrix.variable()[term] == variable) {
                return coefficients.get(matrix.coefficient()[term]);
            }
        }
        return Fr.ZERO;
    }
}
