package cuzk4j.math;

import cuzk4j.math.ffi.Blst;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Montgomery elements in native memory, for vectors too long for the heap. The arithmetic sets one element of this
 * vector, which may be an operand too.
 *
 * <p>Indexes are checked, but not whether the memory is still there: its owner must outlive every use.
 */
public final class FrVector {
    private final MemorySegment segment;
    private final long address;
    private final int size;

    public FrVector(MemorySegment segment) {
        if (!segment.isNative()) {
            throw new IllegalArgumentException("A vector needs native memory");
        }
        this.segment = segment;
        this.address = segment.address();
        this.size = Math.toIntExact(segment.byteSize() / Fr.BYTES);
    }

    /** A short vector with these elements. */
    public static FrVector of(Arena arena, Fr... elements) {
        FrVector vector = new FrVector(arena.allocate((long) elements.length * Fr.BYTES, Long.BYTES));
        for (int i = 0; i < elements.length; i++) {
            vector.set(i, elements[i]);
        }
        return vector;
    }

    public MemorySegment segment() {
        return segment;
    }

    public int size() {
        return size;
    }

    public Fr get(int index) {
        return Fr.load(segment, index);
    }

    public void set(int index, Fr value) {
        value.store(segment, index);
    }

    public void add(int index, FrVector a, int i, FrVector b, int j) {
        Blst.run(Blst.Field.FR.add(), at(index), a.at(i), b.at(j));
    }

    public void subtract(int index, FrVector a, int i, FrVector b, int j) {
        Blst.run(Blst.Field.FR.subtract(), at(index), a.at(i), b.at(j));
    }

    public void multiply(int index, FrVector a, int i, FrVector b, int j) {
        Blst.run(Blst.Field.FR.multiply(), at(index), a.at(i), b.at(j));
    }

    private long at(int index) {
        return address + (long) Objects.checkIndex(index, size) * Fr.BYTES;
    }
}
