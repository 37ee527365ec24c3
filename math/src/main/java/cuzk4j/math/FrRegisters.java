package cuzk4j.math;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import cuzk4j.math.ffi.Blst;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A few words of native memory, through which one thread passes elements of Java arrays to blst.
 *
 * <p>blst could work on slices of the arrays themselves. But whether the JIT then removes the slice objects depends on
 * the order in which it compiles, and in a run where it does not, every product takes twice as long.
 */
final class FrRegisters {
    private static final ThreadLocal<FrRegisters> CURRENT = ThreadLocal.withInitial(FrRegisters::new);

    /** Access through a constant segment compiles to bare loads and stores. */
    private static final MemorySegment ALL_MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /** Whole cache lines, so that threads share none. */
    private static final int BYTES = 128;

    private final MemorySegment memory = Arena.ofAuto().allocate(BYTES, BYTES);
    private final long result = memory.address();

    private FrRegisters() {}

    static FrRegisters ofThisThread() {
        return CURRENT.get();
    }

    void multiply(long[] a, int i, long[] b, int j) {
        long left = result + Fr.BYTES;
        long right = left + Fr.BYTES;
        put(left, a, i);
        put(right, b, j);
        Blst.run(Blst.Field.FR.multiply(), result, left, right);
    }

    void invert(long[] element) {
        put(result, element, 0);
        Blst.run(Blst.Field.FR.invert(), result, result);
    }

    void powersToFifth(long[] out, int o, long[] a, int i) {
        long base = result + Fr.BYTES;
        long square = base + Fr.BYTES;
        long fourth = square + Fr.BYTES;
        put(base, a, i);
        Blst.run(Blst.Field.FR.square(), square, base);
        Blst.run(Blst.Field.FR.square(), fourth, square);
        Blst.run(Blst.Field.FR.multiply(), result, fourth, base);
        get(square, out, o);
        get(fourth, out, o + 1);
        get(result, out, o + 2);
    }

    /** Stores the last result. */
    void store(long[] out, int o) {
        get(result, out, o);
    }

    private static void get(long address, long[] out, int o) {
        out[4 * o] = ALL_MEMORY.get(JAVA_LONG_UNALIGNED, address);
        out[4 * o + 1] = ALL_MEMORY.get(JAVA_LONG_UNALIGNED, address + 8);
        out[4 * o + 2] = ALL_MEMORY.get(JAVA_LONG_UNALIGNED, address + 16);
        out[4 * o + 3] = ALL_MEMORY.get(JAVA_LONG_UNALIGNED, address + 24);
    }

    private static void put(long address, long[] a, int i) {
        ALL_MEMORY.set(JAVA_LONG_UNALIGNED, address, a[4 * i]);
        ALL_MEMORY.set(JAVA_LONG_UNALIGNED, address + 8, a[4 * i + 1]);
        ALL_MEMORY.set(JAVA_LONG_UNALIGNED, address + 16, a[4 * i + 2]);
        ALL_MEMORY.set(JAVA_LONG_UNALIGNED, address + 24, a[4 * i + 3]);
    }
}
