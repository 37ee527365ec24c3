package cuzk4j.math;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * An immutable element of BLS12-381's scalar field.
 *
 * <p>It is held as four little-endian Montgomery limbs (R = 2^256), fully reduced, which is also how blst and the card
 * store it. Hot loops use {@link FrArrays}, which allocates nothing.
 */
public final class Fr {
    public static final int BYTES = 32;
    public static final BigInteger MODULUS =
            new BigInteger("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001", 16);
    public static final Fr ZERO = of(0);
    public static final Fr ONE = of(1);

    /** Generates the multiplicative group; Groth16 parameters are laid out over its powers. */
    public static final Fr GENERATOR = of(7);

    private static final int TWO_ADICITY = 32;

    private final long[] limbs;

    private Fr(long[] limbs) {
        this.limbs = limbs;
    }

    /** The residue of a signed value, so {@code of(-1)} is r - 1. */
    public static Fr of(long value) {
        long[] limbs = {Math.abs(value), 0, 0, 0};
        FrArrays.fromCanonical(limbs, 0, limbs, 0);
        if (value < 0) {
            FrArrays.negate(limbs, 0, limbs, 0);
        }
        return new Fr(limbs);
    }

    /** The residue of any integer. */
    public static Fr of(BigInteger value) {
        BigInteger reduced = value.mod(MODULUS);
        long[] limbs = new long[4];
        Arrays.setAll(limbs, i -> reduced.shiftRight(64 * i).longValue());
        FrArrays.fromCanonical(limbs, 0, limbs, 0);
        return new Fr(limbs);
    }

    /** A uniform element, by rejection. */
    public static Fr random(RandomGenerator random) {
        long[] limbs = new long[4];
        do {
            Arrays.setAll(limbs, _ -> random.nextLong());
            limbs[3] >>>= 1;
        } while (!FrArrays.isReduced(limbs, 0));
        return new Fr(limbs);
    }

    /** The generator of the subgroup of order 2^logSize that bellperson's evaluation domain uses. */
    public static Fr rootOfUnity(int logSize) {
        if (logSize < 0 || logSize > TWO_ADICITY) {
            throw new IllegalArgumentException("The field has no subgroup of order 2^" + logSize);
        }
        return GENERATOR.pow(MODULUS.shiftRight(logSize));
    }

    /**
     * Reads 32 little-endian bytes.
     *
     * @throws IllegalArgumentException if they are r or more
     */
    public static Fr fromBytes(byte[] bytes, int offset) {
        long[] limbs = plainLimbs(bytes, offset);
        if (!FrArrays.isReduced(limbs, 0)) {
            throw new IllegalArgumentException("The value is not below the field's modulus");
        }
        FrArrays.fromCanonical(limbs, 0, limbs, 0);
        return new Fr(limbs);
    }

    /** Whether {@link #fromBytes} accepts these bytes. */
    public static boolean isCanonical(byte[] bytes, int offset) {
        return FrArrays.isReduced(plainLimbs(bytes, offset), 0);
    }

    /** Reads the Montgomery element at an element index. */
    public static Fr load(MemorySegment segment, long index) {
        long at = index * BYTES;
        return new Fr(new long[] {
            segment.get(JAVA_LONG_UNALIGNED, at),
            segment.get(JAVA_LONG_UNALIGNED, at + 8),
            segment.get(JAVA_LONG_UNALIGNED, at + 16),
            segment.get(JAVA_LONG_UNALIGNED, at + 24)
        });
    }

    /** Reads the Montgomery element at an element index, four longs an element. */
    public static Fr load(long[] array, int index) {
        long[] limbs = new long[4];
        FrArrays.copy(limbs, 0, array, index);
        return new Fr(limbs);
    }

    public void store(MemorySegment segment, long index) {
        long at = index * BYTES;
        segment.set(JAVA_LONG_UNALIGNED, at, limbs[0]);
        segment.set(JAVA_LONG_UNALIGNED, at + 8, limbs[1]);
        segment.set(JAVA_LONG_UNALIGNED, at + 16, limbs[2]);
        segment.set(JAVA_LONG_UNALIGNED, at + 24, limbs[3]);
    }

    public void store(long[] array, int index) {
        FrArrays.copy(array, index, limbs, 0);
    }

    /** The canonical value as 32 little-endian bytes. */
    public byte[] toBytes() {
        long[] plain = new long[4];
        FrArrays.toCanonical(plain, 0, limbs, 0);
        return MemorySegment.ofArray(plain).toArray(JAVA_BYTE);
    }

    public BigInteger toBigInteger() {
        byte[] littleEndian = toBytes();
        byte[] bigEndian = new byte[BYTES];
        for (int i = 0; i < BYTES; i++) {
            bigEndian[i] = littleEndian[BYTES - 1 - i];
        }
        return new BigInteger(1, bigEndian);
    }

    public Fr add(Fr other) {
        long[] out = new long[4];
        FrArrays.add(out, 0, limbs, 0, other.limbs, 0);
        return new Fr(out);
    }

    public Fr subtract(Fr other) {
        long[] out = new long[4];
        FrArrays.subtract(out, 0, limbs, 0, other.limbs, 0);
        return new Fr(out);
    }

    public Fr negate() {
        return ZERO.subtract(this);
    }

    public Fr multiply(Fr other) {
        long[] out = new long[4];
        FrArrays.multiply(out, 0, limbs, 0, other.limbs, 0);
        return new Fr(out);
    }

    public Fr square() {
        return multiply(this);
    }

    /**
     * The multiplicative inverse.
     *
     * @throws ArithmeticException for zero
     */
    public Fr invert() {
        if (isZero()) {
            throw new ArithmeticException("Zero has no inverse");
        }
        long[] out = new long[4];
        FrRegisters registers = FrRegisters.ofThisThread();
        registers.invert(limbs);
        registers.store(out, 0);
        return new Fr(out);
    }

    /** This to a power that is not negative. */
    public Fr pow(long exponent) {
        if (exponent < 0) {
            throw new IllegalArgumentException("Negative exponent " + exponent);
        }
        return pow(BigInteger.valueOf(exponent));
    }

    public boolean isZero() {
        return FrArrays.isZero(limbs, 0);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Fr that && Arrays.equals(limbs, that.limbs);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(limbs);
    }

    @Override
    public String toString() {
        return "0x" + toBigInteger().toString(16);
    }

    private Fr pow(BigInteger exponent) {
        long[] power = ONE.limbs.clone();
        for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
            FrArrays.square(power, 0, power, 0);
            if (exponent.testBit(bit)) {
                FrArrays.multiply(power, 0, power, 0, limbs, 0);
            }
        }
        return new Fr(power);
    }

    private static long[] plainLimbs(byte[] bytes, int offset) {
        return MemorySegment.ofArray(bytes).asSlice(offset, BYTES).toArray(JAVA_LONG_UNALIGNED);
    }
}
