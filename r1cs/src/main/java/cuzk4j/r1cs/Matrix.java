package cuzk4j.r1cs;

/**
 * One of a template's three sparse matrices, stored by rows. The arrays are shared: do not modify them.
 *
 * @param rowStart the terms of row i are those from {@code rowStart[i]} up to {@code rowStart[i + 1]}
 * @param variable each term's variable, in the template's numbering (see {@link Instance#variable})
 * @param coefficient each term's index into {@link Circuit#coefficients}
 */
public record Matrix(int[] rowStart, int[] variable, int[] coefficient) {}
