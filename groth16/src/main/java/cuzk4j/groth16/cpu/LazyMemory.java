package cuzk4j.groth16.cpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Zeroed memory from {@code calloc}, whose pages the kernel supplies when they are first used. An arena would clear
 * gigabytes on one thread, inside one step.
 */
final class LazyMemory {
    private static final MethodHandle CALLOC = link("calloc", FunctionDescriptor.of(ADDRESS, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(ADDRESS));

    private LazyMemory() {}

    /** Memory that is freed when the arena closes. */
    static MemorySegment allocate(long bytes, Arena arena) {
        MemorySegment start = calloc(Math.max(bytes, 1));
        if (start.equals(MemorySegment.NULL)) {
            throw new InsufficientMemoryException(CpuBackend.NAME, bytes, CpuBackend.freeHostBytes());
        }
        return start.reinterpret(bytes, arena, LazyMemory::free);
    }

    static FrVector vector(int size, Arena arena) {
        return new FrVector(allocate((long) size * Fr.BYTES, arena));
    }

    private static MemorySegment calloc(long bytes) {
        try {
            return (MemorySegment) CALLOC.invokeExact(bytes, 1L);
        } catch (Throwable e) {
            throw new LinkageError("calloc", e);
        }
    }

    private static void free(MemorySegment start) {
        try {
            FREE.invokeExact(start);
        } catch (Throwable e) {
            throw new LinkageError("free", e);
        }
    }

    private static MethodHandle link(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
