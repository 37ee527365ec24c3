package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.ffi.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Zeroed memory from {@code calloc}, whose pages the kernel supplies when they are first used. An arena would clear
 * gigabytes on one thread, inside one step.
 */
final class LazyMemory {
    private LazyMemory() {}

    /** Memory that is freed when the arena closes. */
    static MemorySegment allocate(long bytes, Arena arena) {
        try {
            return Libc.calloc(bytes, arena);
        } catch (Libc.Errno _) {
            throw new InsufficientMemoryException(CpuBackend.NAME, bytes, CpuBackend.freeHostBytes());
        }
    }

    static FrVector vector(int size, Arena arena) {
        return new FrVector(allocate((long) size * Fr.BYTES, arena));
    }
}
