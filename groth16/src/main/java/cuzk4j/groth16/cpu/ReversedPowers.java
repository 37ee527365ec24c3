package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import java.lang.foreign.Arena;

/** Fills a vector with factor·base^k, where k is the element's index with its bits reversed. */
final class ReversedPowers {
    private static final int GRAIN = 1 << 12;

    private ReversedPowers() {}

    /** The index with its bits reversed, in a vector whose size is a power of two. */
    static int reverse(int index, int size) {
        return (int) ((Integer.toUnsignedLong(Integer.reverse(index)) * size) >>> Integer.SIZE);
    }

    /** Setting an index's bit multiplies the element by a constant, so each range is filled by doubling it. */
    static Phase fill(TaskStage stage, FrVector vector, Fr base, Fr factor) {
        return Phase.ranges(stage, vector.size(), GRAIN, 1, (from, to) -> {
            try (Arena arena = Arena.ofConfined()) {
                vector.set(from, factor.multiply(base.pow(reverse(from, vector.size()))));
                for (int filled = 1; filled < to - from; filled *= 2) {
                    FrVector step = FrVector.of(arena, base.pow(reverse(filled, vector.size())));
                    for (int i = from; i < from + filled; i++) {
                        vector.multiply(i + filled, vector, i, step, 0);
                    }
                }
            }
        });
    }
}
