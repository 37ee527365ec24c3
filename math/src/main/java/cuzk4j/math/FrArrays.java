package cuzk4j.math;

/**
 * Arithmetic on Montgomery elements in {@code long[]}, four limbs an element, for loops that must not allocate.
 *
 * <p>Every index counts elements. An output may be one of the inputs. Products are blst's: Java has no addition with
 * carry, which makes its own three times slower.
 */
public final class FrArrays {
    private static final long R0 = 0xffffffff00000001L;
    private static final long R1 = 0x53bda402fffe5bfeL;
    private static final long R2 = 0x3339d80809a1d805L;
    private static final long R3 = 0x73eda753299d7d48L;
    private static final long[] MODULUS = {R0, R1, R2, R3};
    private static final long[] RADIX_SQUARED = {
        0xc999e990f3f29c6dL, 0x2b6cedcb87925c23L, 0x05d314967254398fL, 0x0748d9d99f59ff11L
    };
    private static final long[] PLAIN_ONE = {1, 0, 0, 0};
    private static final long[] ZERO = new long[4];

    private FrArrays() {}

    public static void copy(long[] out, int o, long[] a, int i) {
        System.arraycopy(a, 4 * i, out, 4 * o, 4);
    }

    public static boolean isZero(long[] a, int i) {
        return (a[4 * i] | a[4 * i + 1] | a[4 * i + 2] | a[4 * i + 3]) == 0;
    }

    /** Whether the limbs, read as a plain number, are below the modulus. */
    public static boolean isReduced(long[] a, int i) {
        for (int limb = 3; limb >= 0; limb--) {
            if (a[4 * i + limb] != MODULUS[limb]) {
                return Long.compareUnsigned(a[4 * i + limb], MODULUS[limb]) < 0;
            }
        }
        return false;
    }

    public static void add(long[] out, int o, long[] a, int i, long[] b, int j) {
        long x = a[4 * i], y = b[4 * j];
        long s0 = x + y;
        long carry = carry(x, y, s0);
        x = a[4 * i + 1];
        y = b[4 * j + 1];
        long s1 = x + y + carry;
        carry = carry(x, y, s1);
        x = a[4 * i + 2];
        y = b[4 * j + 2];
        long s2 = x + y + carry;
        reduceOnce(out, o, s0, s1, s2, a[4 * i + 3] + b[4 * j + 3] + carry(x, y, s2));
    }

    public static void subtract(long[] out, int o, long[] a, int i, long[] b, int j) {
        long x = a[4 * i], y = b[4 * j];
        long d0 = x - y;
        long borrow = borrow(x, y, d0);
        x = a[4 * i + 1];
        y = b[4 * j + 1];
        long d1 = x - y - borrow;
        borrow = borrow(x, y, d1);
        x = a[4 * i + 2];
        y = b[4 * j + 2];
        long d2 = x - y - borrow;
        addModulusIfNegative(out, o, d0, d1, d2, a[4 * i + 3] - b[4 * j + 3] - borrow(x, y, d2));
    }

    public static void negate(long[] out, int o, long[] a, int i) {
        subtract(out, o, ZERO, 0, a, i);
    }

    public static void multiply(long[] out, int o, long[] a, int i, long[] b, int j) {
        FrRegisters registers = FrRegisters.ofThisThread();
        registers.multiply(a, i, b, j);
        registers.store(out, o);
    }

    public static void square(long[] out, int o, long[] a, int i) {
        multiply(out, o, a, i, a, i);
    }

    /** Stores the square, the fourth power and the fifth as the three elements from {@code o} on. */
    public static void powersToFifth(long[] out, int o, long[] a, int i) {
        FrRegisters.ofThisThread().powersToFifth(out, o, a, i);
    }

    /**
     * The sum of the first elements of {@code b} times plain weights, which must not be negative and must sum to less
     * than 2^29. {@link LinearForm} takes any weights.
     *
     * <p>Each limb is summed modulo 2^64, and its upper half separately, from which the carries are recovered at the
     * end.
     */
    public static void weightedSum(long[] out, int o, int[] weights, long[] b) {
        long sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0, upper0 = 0, upper1 = 0, upper2 = 0, upper3 = 0;
        for (int k = 0; k < weights.length; k++) {
            long weight = weights[k];
            sum0 += weight * b[4 * k];
            upper0 += weight * (b[4 * k] >>> 32);
            sum1 += weight * b[4 * k + 1];
            upper1 += weight * (b[4 * k + 1] >>> 32);
            sum2 += weight * b[4 * k + 2];
            upper2 += weight * (b[4 * k + 2] >>> 32);
            sum3 += weight * b[4 * k + 3];
            upper3 += weight * (b[4 * k + 3] >>> 32);
        }
        long quotient = upper3 / ((R3 >>> 32) + 1); // The sum over r, or one less.
        long carry0 = wideCarry(sum0, upper0, quotient, R0, 0);
        long carry1 = wideCarry(sum1, upper1, quotient, R1, carry0);
        long carry2 = wideCarry(sum2, upper2, quotient, R2, carry1);
        reduceOnce(
                out,
                o,
                sum0 - quotient * R0,
                sum1 - quotient * R1 + carry0,
                sum2 - quotient * R2 + carry1,
                sum3 - quotient * R3 + carry2);
    }

    /** From Montgomery form to the plain number. */
    public static void toCanonical(long[] out, int o, long[] a, int i) {
        multiply(out, o, a, i, PLAIN_ONE, 0);
    }

    /** From a plain number below the modulus to Montgomery form. */
    public static void fromCanonical(long[] out, int o, long[] a, int i) {
        multiply(out, o, a, i, RADIX_SQUARED, 0);
    }

    /** The signed carry out of a sum of limbs, less quotient times a limb of r, plus a carry in. */
    private static long wideCarry(long sum, long upperHalves, long quotient, long limb, long carry) {
        long lower = sum - (upperHalves << 32) - quotient * (limb & 0xffffffffL) + carry;
        return (upperHalves - quotient * (limb >>> 32) + (lower >> 32)) >> 32;
    }

    /** Stores a number below 2r, less r if it is r or more. */
    static void reduceOnce(long[] out, int o, long s0, long s1, long s2, long s3) {
        long d0 = s0 - R0;
        long d1 = s1 - R1 - borrow(s0, R0, d0);
        long d2 = s2 - R2 - borrow(s1, R1, d1);
        addModulusIfNegative(out, o, d0, d1, d2, s3 - R3 - borrow(s2, R2, d2));
    }

    /** Stores a number between -r and r, plus r if it is negative. There is no branch, as it would be a coin toss. */
    private static void addModulusIfNegative(long[] out, int o, long d0, long d1, long d2, long d3) {
        long mask = d3 >> 63;
        long s0 = d0 + (R0 & mask);
        long s1 = d1 + (R1 & mask) + carry(d0, R0 & mask, s0);
        long s2 = d2 + (R2 & mask) + carry(d1, R1 & mask, s1);
        out[4 * o] = s0;
        out[4 * o + 1] = s1;
        out[4 * o + 2] = s2;
        out[4 * o + 3] = d3 + (R3 & mask) + carry(d2, R2 & mask, s2);
    }

    /** The carry out of x + y (+ a carry in), given their sum. */
    private static long carry(long x, long y, long sum) {
        return ((x & y) | ((x | y) & ~sum)) >>> 63;
    }

    /** The borrow out of x - y (- a borrow in), given their difference. */
    private static long borrow(long x, long y, long difference) {
        return ((~x & y) | ((~x | y) & difference)) >>> 63;
    }
}
