package cuzk4j.groth16.prepare;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The two ends of a step. Any number of threads may use them. They deal in arrays of decoded points of G1. */
final class Points {
    private Points() {}

    @FunctionalInterface
    interface Source {
        /** Fills the whole array with consecutive points. */
        void read(int first, MemorySegment points);

        /** Says that one of a step's units is done for good, so what only that unit reads can go. */
        default void release(int unit) {}
    }

    interface Target {
        /** It may overwrite the array. */
        void write(int first, MemorySegment points);

        /** Returns when all that was written is on the disk. */
        void sync();
    }

    /** A query of a file, with the point at infinity after its end. */
    static Source of(BaseFile file, Query query, Circuit circuit) {
        int size = file.form().size(query, circuit);
        return (first, points) -> {
            MemorySegment present = below(size, first, points);
            points.asSlice(present.byteSize()).fill((byte) 0);
            if (count(present) > 0) {
                file.read(query, first, count(present), present);
                G1.GROUP.deserializeAll(present).ifPresent(index -> {
                    throw file.damagedAt(query, first + index);
                });
            }
        };
    }

    /** The same points for a step that is not their last reader, and so must release none. */
    @SuppressWarnings("UnnecessaryMethodReference") // It leaves out release().
    static Source kept(Source source) {
        return source::read;
    }

    /** The part of an array that lies below {@code end}, if it starts at {@code first}. */
    static MemorySegment below(int end, int first, MemorySegment points) {
        return slice(points, 0, Math.clamp((long) end - first, 0, count(points)));
    }

    static MemorySegment slice(MemorySegment points, int first, int count) {
        return points.asSlice(bytes(first), bytes(count));
    }

    static MemorySegment allocate(int count, Arena arena) {
        return arena.allocate(bytes(count), Long.BYTES);
    }

    static int count(MemorySegment points) {
        return (int) (points.byteSize() / G1.AFFINE_BYTES);
    }

    static long bytes(long count) {
        return count * G1.AFFINE_BYTES;
    }
}
