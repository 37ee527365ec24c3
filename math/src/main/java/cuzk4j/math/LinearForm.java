package cuzk4j.math;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * The sum of elements times fixed weights, with one short reduction in all. Immutable.
 *
 * <p>An element is {@linkplain #split split} into five digits of 51 bits. Each digit's own weight, the element's times
 * the digit's place, is reduced in advance and also split. What remains is five columns, each a sum of products of
 * digits, below 2^109.
 *
 * <p>Java has no addition with carry, so a column is summed twice. A {@code long} has it exactly, modulo 2^64. A {@code
 * double} has it to within 2^62, since each of at most 125 steps rounds by at most 2^55. Together they give its exact
 * value.
 */
public final class LinearForm {
    /** The longs that a split element takes. */
    public static final int DIGITS = 5;

    /** The most weights for which the bounds above hold. */
    static final int MAX_TERMS = 25;

    private static final int BITS = 51;
    private static final long MASK = (1L << BITS) - 1;
    private static final long R0 = digitOfModulus(0);
    private static final long R1 = digitOfModulus(1);
    private static final long R2 = digitOfModulus(2);
    private static final long R3 = digitOfModulus(3);
    private static final long R4 = digitOfModulus(4);
    private static final long RECIPROCAL =
            BigInteger.ONE.shiftLeft(251 + Long.SIZE).divide(Fr.MODULUS).longValueExact();

    /** Undoes the factor of Montgomery form, which the elements bring along. */
    private static final Fr INVERSE_RADIX = Fr.of(2).pow(256).invert();

    private final long[] exact;
    private final double[] rounded;

    public LinearForm(Fr... weights) {
        if (weights.length > MAX_TERMS) {
            throw new IllegalArgumentException(weights.length + " weights are more than " + MAX_TERMS);
        }
        exact = new long[weights.length * DIGITS * DIGITS];
        long[] limbs = new long[4];
        for (int term = 0; term < weights.length; term++) {
            Fr weight = weights[term].multiply(INVERSE_RADIX);
            for (int digit = 0; digit < DIGITS; digit++) {
                weight.store(limbs, 0);
                split(exact, term * DIGITS + digit, limbs, 0);
                weight = weight.multiply(Fr.of(1L << BITS));
            }
        }
        rounded = Arrays.stream(exact).asDoubleStream().toArray();
    }

    /** Writes the digits of element {@code i} of {@code a} as element {@code o} of {@code digits}. */
    public static void split(long[] digits, int o, long[] a, int i) {
        long a0 = a[4 * i], a1 = a[4 * i + 1], a2 = a[4 * i + 2], a3 = a[4 * i + 3];
        digits[DIGITS * o] = a0 & MASK;
        digits[DIGITS * o + 1] = (a0 >>> 51 | a1 << 13) & MASK;
        digits[DIGITS * o + 2] = (a1 >>> 38 | a2 << 26) & MASK;
        digits[DIGITS * o + 3] = (a2 >>> 25 | a3 << 39) & MASK;
        digits[DIGITS * o + 4] = a3 >>> 12;
    }

    /** Stores the form's value, for the split elements from {@code first} on, as element {@code o} of {@code out}. */
    public void apply(long[] digits, int first, long[] out, int o) {
        long low0 = 0, low1 = 0, low2 = 0, low3 = 0, low4 = 0;
        double near0 = 0, near1 = 0, near2 = 0, near3 = 0, near4 = 0;
        // Equivalent forms of this loop compile to code that is up to half again as slow, so measure any change.
        for (int k = 0, next = DIGITS * first; k < exact.length; k += DIGITS, next++) {
            long digit = digits[next];
            double same = (double) digit;
            low0 += digit * exact[k];
            near0 = Math.fma(same, rounded[k], near0);
            low1 += digit * exact[k + 1];
            near1 = Math.fma(same, rounded[k + 1], near1);
            low2 += digit * exact[k + 2];
            near2 = Math.fma(same, rounded[k + 2], near2);
            low3 += digit * exact[k + 3];
            near3 = Math.fma(same, rounded[k + 3], near3);
            low4 += digit * exact[k + 4];
            near4 = Math.fma(same, rounded[k + 4], near4);
        }

        // The sum over 2^251, to within one, gives the sum over r, or one less.
        long top = shiftDown(low4 + (long) (near3 * 0x1p-51), near4, 47);
        long quotient = Math.multiplyHigh(top - 1, RECIPROCAL);
        double less = (double) -quotient;
        low0 -= quotient * R0;
        low1 += shiftDown(low0, Math.fma(less, (double) R0, near0), BITS) - quotient * R1;
        low2 += shiftDown(low1, Math.fma(less, (double) R1, near1), BITS) - quotient * R2;
        low3 += shiftDown(low2, Math.fma(less, (double) R2, near2), BITS) - quotient * R3;
        low4 += shiftDown(low3, Math.fma(less, (double) R3, near3), BITS) - quotient * R4;
        FrArrays.reduceOnce(
                out,
                o,
                (low0 & MASK) | low1 << 51,
                (low1 & MASK) >>> 13 | low2 << 38,
                (low2 & MASK) >>> 26 | low3 << 25,
                (low3 & MASK) >>> 39 | low4 << 12);
    }

    /** Exactly the number that has these low 64 bits and is less than 2^63 from {@code near}, shifted right. */
    private static long shiftDown(long low, double near, int bits) {
        long guess = (long) (near * (1.0 / (double) (1L << bits)));
        return guess + ((low - (guess << bits)) >> bits);
    }

    private static long digitOfModulus(int digit) {
        return Fr.MODULUS.shiftRight(BITS * digit).longValue() & MASK;
    }
}
