package cuzk4j.r1cs.synthesis;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Writes runs of bits into memory that was cleared before. Each word is merged in atomically, so writers on several
 * threads may meet in the middle of one.
 */
final class BitWriter {
    private static final VarHandle WORD = JAVA_LONG.varHandle();

    private final MemorySegment words;
    private int position;
    private long pending;

    BitWriter(MemorySegment words) {
        this.words = words;
    }

    /** Begins a run, which {@link #finish} ends. */
    void start(int firstBit) {
        position = firstBit;
    }

    /** Appends up to 64 bits. The higher bits of {@code value} must be zero. */
    void append(long value, int count) {
        int used = position % Long.SIZE;
        pending |= value << used;
        if (used + count >= Long.SIZE) {
            merge();
            pending = used == 0 ? 0 : value >>> -used;
        }
        position += count;
    }

    /** Appends the lowest {@code count} bits of a word, or all of them if it has no more. */
    void appendLowest(long value, int count) {
        if (count >= Long.SIZE) {
            append(value, Long.SIZE);
        } else {
            append(value & ~(-1L << count), count);
        }
    }

    /** Appends bits that are already in the memory. */
    void appendCopy(int from, int count) {
        for (int at = from; at < from + count; at = (at | 63) + 1) {
            long rest = words.getAtIndex(JAVA_LONG, at >>> 6) >>> at;
            appendLowest(rest, Math.min(Long.SIZE - at % Long.SIZE, from + count - at));
        }
    }

    /** Makes the run visible, and gives the position after it. */
    int finish() {
        merge();
        pending = 0;
        return position;
    }

    private void merge() {
        if (pending != 0) {
            long _ = (long) WORD.getAndBitwiseOr(words, (long) (position >>> 6) * Long.BYTES, pending);
        }
    }
}
