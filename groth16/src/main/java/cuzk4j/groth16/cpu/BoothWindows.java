package cuzk4j.groth16.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Cuts scalars into signed digits of {@code bits} bits (Booth's recoding). Negating a point is almost free, so the sign
 * halves the buckets or the table, and a digit depends only on its own bits and the one below.
 */
record BoothWindows(int bits) {
    /** A Montgomery product with this is the other factor as a plain number, which is what {@link #digit} reads. */
    static final Fr TO_PLAIN = Fr.of(BigInteger.ONE.shiftLeft(256)).invert();

    /** Wider windows outgrow the caches. */
    private static final int MAX_BITS = 16;

    /** The width with the fewest additions, when each possible magnitude of a digit costs some as well. */
    static BoothWindows cheapest(long scalars, int additionsPerMagnitude) {
        return IntStream.rangeClosed(2, MAX_BITS)
                .mapToObj(BoothWindows::new)
                .min(Comparator.comparingLong(
                        windows -> windows.count() * (scalars + (long) additionsPerMagnitude * windows.magnitudes())))
                .orElseThrow();
    }

    /** They span 256 bits, one more than a scalar, so that the last digit is never negative. */
    int count() {
        return Math.ceilDiv(256, bits);
    }

    /** The largest magnitude of a digit. */
    int magnitudes() {
        return 1 << (bits - 1);
    }

    /** What a digit of this window counts for. */
    Fr weight(int window) {
        return Fr.of(2).pow((long) window * bits);
    }

    int digit(FrVector plainScalars, int index, int window) {
        int field = (int) bitsFrom(plainScalars.segment(), 4L * index, window * bits - 1) & ((2 << bits) - 1);
        return ((field + 1) >> 1) - (field & (1 << bits));
    }

    /** At least 32 bits of a scalar from bit {@code from} up, which may be -1. */
    private static long bitsFrom(MemorySegment limbs, long scalar, int from) {
        if (from < 0) {
            return limbs.getAtIndex(JAVA_LONG, scalar) << 1;
        }
        int limb = from / Long.SIZE;
        long low = limbs.getAtIndex(JAVA_LONG, scalar + limb) >>> from;
        boolean straddles = from % Long.SIZE > 32 && limb < 3;
        return straddles ? low | (limbs.getAtIndex(JAVA_LONG, scalar + limb + 1) << -from) : low;
    }
}
