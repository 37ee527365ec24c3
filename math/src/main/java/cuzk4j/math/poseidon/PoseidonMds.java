package cuzk4j.math.poseidon;

import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import cuzk4j.math.LinearForm;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Poseidon's MDS matrix, whose entries are 1 / (row + column + width). It is symmetric.
 *
 * <p>Over its common denominator, a row is small whole numbers. Where they are small enough, as for arities 2 and 8, the
 * row takes one field multiplication and no table.
 */
final class PoseidonMds {
    private static final long WEIGHTS_LIMIT = 1 << 29;

    private record WholeRow(int[] weights, long[] inverseDenominator) {}

    private final Fr[][] entries;
    private final LinearForm[] rows;

    /** Empty unless all rows are small enough. */
    private final WholeRow[] wholeRows;

    PoseidonMds(int width) {
        Fr[] inverses = new Fr[2 * width - 1];
        Arrays.setAll(inverses, sum -> Fr.of((long) sum + width).invert());
        entries = new Fr[width][];
        Arrays.setAll(entries, row -> Arrays.copyOfRange(inverses, row, row + width));
        rows = Arrays.stream(entries).map(LinearForm::new).toArray(LinearForm[]::new);
        WholeRow[] small = IntStream.range(width, 2 * width)
                .mapToObj(
                        first -> wholeRow(IntStream.range(first, first + width).toArray()))
                .flatMap(Optional::stream)
                .toArray(WholeRow[]::new);
        wholeRows = small.length == width ? small : new WholeRow[0];
    }

    /** Not to be modified. */
    Fr[][] entries() {
        return entries;
    }

    /**
     * Stores the products of rows {@code from} up to {@code to} with the state, at those places of {@code out}.
     *
     * @param digits room for the split state
     */
    void apply(int from, int to, long[] state, long[] digits, long[] out) {
        if (wholeRows.length > 0) {
            for (int row = from; row < to; row++) {
                FrArrays.weightedSum(out, row, wholeRows[row].weights(), state);
            }
            for (int row = from; row < to; row++) {
                FrArrays.multiply(out, row, out, row, wholeRows[row].inverseDenominator(), 0);
            }
        } else {
            for (int i = 0; i < rows.length; i++) {
                LinearForm.split(digits, i, state, i);
            }
            for (int row = from; row < to; row++) {
                rows[row].apply(digits, 0, out, row);
            }
        }
    }

    private static Optional<WholeRow> wholeRow(int[] denominators) {
        long common = Arrays.stream(denominators)
                .mapToObj(BigInteger::valueOf)
                .reduce(BigInteger.ONE, (a, b) -> a.multiply(b).divide(a.gcd(b)))
                .longValueExact();
        if (Arrays.stream(denominators).mapToLong(d -> common / d).sum() >= WEIGHTS_LIMIT) {
            return Optional.empty();
        }
        long[] inverse = new long[4];
        Fr.of(common).invert().store(inverse, 0);
        return Optional.of(new WholeRow(
                Arrays.stream(denominators).map(d -> (int) (common / d)).toArray(), inverse));
    }
}
