package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/**
 * The in-place transform y_k = sum of x_i·root^(ik), as phases. One form leaves its result in bit-reversed order and the
 * other, its transpose, takes its input so; chained, they need no reordering.
 *
 * <p>A level splits the vector into blocks and pairs each block's halves. All pairs of block j, at any level, use the
 * twiddle root^reverse(j), so one table is read in order. The levels that fit a cache run together.
 */
final class Transform {
    static final TaskStage STAGE = TaskStage.NTT;

    private static final int CACHED_SIZE = 1 << 12;
    private static final int PAIRS_PER_ITEM = CACHED_SIZE;

    private final int size;
    private final Fr root;
    private final FrVector twiddles;

    Transform(int size, Fr root, Arena arena) {
        this(size, root, LazyMemory.vector(size / 2, arena));
    }

    private Transform(int size, Fr root, FrVector twiddles) {
        this.size = size;
        this.root = root;
        this.twiddles = twiddles;
    }

    /** The transform with the inverse root. After its {@link #prepare}, this one needs its own again. */
    Transform inverseInSameTable() {
        return new Transform(size, root.invert(), twiddles);
    }

    /** Must come before the other phases. */
    Phase prepare() {
        return ReversedPowers.fill(STAGE, twiddles, root, Fr.ONE);
    }

    List<Phase> toReversed(FrVector vector) {
        return phases(vector, true);
    }

    List<Phase> fromReversed(FrVector vector) {
        return phases(vector, false).reversed();
    }

    private List<Phase> phases(FrVector vector, boolean toReversed) {
        List<Phase> phases = new ArrayList<>();
        for (int block = size; block > CACHED_SIZE; block /= 2) {
            int half = block / 2;
            phases.add(Phase.ranges(
                    STAGE, size / 2, PAIRS_PER_ITEM, 2, (from, to) -> level(vector, half, from, to, toReversed)));
        }
        int levels = Integer.numberOfTrailingZeros(Math.min(size, CACHED_SIZE));
        phases.add(Phase.ranges(STAGE, size / 2, CACHED_SIZE / 2, 2 * levels, (from, to) -> {
            for (int i = 0; i < levels; i++) {
                level(vector, 1 << (toReversed ? levels - 1 - i : i), from, to, toReversed);
            }
        }));
        return phases;
    }

    /** The butterflies of a range of pairs, in the level whose pairs lie {@code half} apart. */
    private void level(FrVector vector, int half, int fromPair, int toPair, boolean toReversed) {
        int shift = Integer.numberOfTrailingZeros(half);
        try (Arena arena = Arena.ofConfined()) {
            FrVector spare = FrVector.of(arena, Fr.ZERO);
            for (int pair = fromPair; pair < toPair; pair++) {
                int block = pair >> shift;
                int low = pair + (block << shift);
                if (toReversed) {
                    spare.multiply(0, vector, low + half, twiddles, block);
                    vector.subtract(low + half, vector, low, spare, 0);
                    vector.add(low, vector, low, spare, 0);
                } else {
                    spare.subtract(0, vector, low, vector, low + half);
                    vector.add(low, vector, low, vector, low + half);
                    vector.multiply(low + half, spare, 0, twiddles, block);
                }
            }
        }
    }
}
