package cuzk4j.cuda.ntt;

import cuzk4j.math.Fr;
import java.lang.foreign.MemorySegment;

/** The table of twiddles, laid out as {@code Twiddles} in {@code ntt.cu}. */
final class Twiddles {
    private static final int RADIX_BITS = 3;
    private static final int RADIX = 1 << RADIX_BITS;
    private static final int COLUMNS = 2 << (Ntt.PASS_BITS - RADIX_BITS);
    /** A twiddle is stored once for each part of the factor that it meets. */
    private static final int PARTS = 4;

    private static final int LIMBS = Fr.BYTES / Integer.BYTES;
    private static final int WORD_BYTES = 16;

    static final int BYTES = (RADIX - 1) * PARTS * COLUMNS * Fr.BYTES;

    private Twiddles() {}

    /** From the 2^PASS_BITS-th root of unity, or its inverse. */
    static MemorySegment table(Fr root) {
        Fr limb = Fr.of(1L << Integer.SIZE);
        Fr perPart = limb.pow(LIMBS / PARTS);
        // The kernel's reduction takes off one limb more than a part has, and not Montgomery's eight.
        Fr scale = perPart.multiply(limb).multiply(limb.pow(LIMBS).invert());
        MemorySegment table = MemorySegment.ofArray(new long[BYTES / Long.BYTES]);
        long[] limbs = new long[Fr.BYTES / Long.BYTES];
        for (int column = 1; column < COLUMNS; column++) {
            int stage = Integer.highestOneBit(column);
            Fr own = root.pow((long) (column - stage) * (COLUMNS / 2 / stage));
            for (int position = 1; position < RADIX; position++) {
                Fr part = own.pow(Integer.reverse(position) >>> (Integer.SIZE - RADIX_BITS))
                        .multiply(scale);
                for (int i = 0; i < PARTS; i++, part = part.multiply(perPart)) {
                    part.store(limbs, 0);
                    for (long half = 0; half < 2; half++) {
                        long word = (((position - 1L) * PARTS + i) * 2 + half) * COLUMNS + column;
                        MemorySegment.copy(
                                MemorySegment.ofArray(limbs), half * WORD_BYTES, table, word * WORD_BYTES, WORD_BYTES);
                    }
                }
            }
        }
        return table;
    }
}
