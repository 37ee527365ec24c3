package cuzk4j.math.poseidon;

import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Poseidon's MDS matrix, whose entries are 1 / (row + column + width). It is symmetric.
 *
 * <p>Over its common denominator, a row is small whole numbers. Where they are small enough, as for arities 2 and 8, the
 * row takes one field multiplication instead of one for each entry.
 */
final class PoseidonMds {
    private static final long WEIGHTS_LIMIT = 1 << 29;

    private record WholeRow(int[] weights, long[] inverseDenominator) {}

    private final int width;
    private final Fr[][] entries;
    private final long[] flatEntries;
    private final @Nullable WholeRow[] wholeRows;

    PoseidonMds(int width) {
        this.width = width;
        Fr[] inverses = new Fr[2 * width - 1];
        Arrays.setAll(inverses, sum -> Fr.of((long) sum + width).invert());
        entries = new Fr[width][];
        wholeRows = new WholeRow[width];
        for (int row = 0; row < width; row++) {
            entries[row] = Arrays.copyOfRange(inverses, row, row + width);
            wholeRows[row] =
                    wholeRow(IntStream.range(row + width, row + 2 * width).toArray());
        }
        flatEntries = PoseidonMatrices.flatten(entries);
    }

    /** Not to be modified. */
    Fr[][] entries() {
        return entries;
    }

    /** Stores one row's product with the state as element {@code at} of {@code out}, which is not the state. */
    void applyRow(int row, long[] state, long[] out, int at) {
        WholeRow whole = wholeRows[row];
        if (whole == null) {
            FrArrays.dot(out, at, flatEntries, row * width, state, 0, width);
        } else {
            FrArrays.weightedSum(out, at, whole.weights(), state);
            FrArrays.multiply(out, at, out, at, whole.inverseDenominator(), 0);
        }
    }

    private static @Nullable WholeRow wholeRow(int[] denominators) {
        long common = Arrays.stream(denominators)
                .mapToObj(BigInteger::valueOf)
                .reduce(BigInteger.ONE, (a, b) -> a.multiply(b).divide(a.gcd(b)))
                .longValueExact();
        if (Arrays.stream(denominators).mapToLong(d -> common / d).sum() >= WEIGHTS_LIMIT) {
            return null;
        }
        long[] inverse = new long[4];
        Fr.of(common).invert().store(inverse, 0);
        return new WholeRow(
                Arrays.stream(denominators).map(d -> (int) (common / d)).toArray(), inverse);
    }
}
