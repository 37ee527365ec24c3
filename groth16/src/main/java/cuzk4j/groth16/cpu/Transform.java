package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The in-place transform y_k = sum of x_i·root^(ik), as phases. One form leaves its result in bit-reversed order and the
 * other, its transpose, takes its input so; chained, they need no reordering.
 *
 * <p>A level splits the vector into blocks and pairs each block's halves. All pairs of block j, at any level, use the
 * twiddle root^reverse(j), which is a product from two short tables, for the low and the high bits of j. The levels that fit a cache run together.
 */
final class Transform {
    static final TaskStage STAGE = TaskStage.NTT;

    private static final int CACHED_SIZE = 1 << 12;
    private static final int PAIRS_PER_ITEM = CACHED_SIZE;

    private final int size;
    private final int lowBits;
    private final FrVector lowTwiddles;
    private final FrVector highTwiddles;

    Transform(int size, Fr root, Arena arena) {
        int bits = Integer.numberOfTrailingZeros(Math.max(1, size / 2));
        this.size = size;
        lowBits = bits / 2;
        lowTwiddles = twiddles(root, lowBits, 0, arena);
        highTwiddles = twiddles(root, bits - lowBits, lowBits, arena);
    }

    /** Those of the blocks whose numbers have only the {@code bits} bits from {@code shift} on. */
    private FrVector twiddles(Fr root, int bits, int shift, Arena arena) {
        return FrVector.of(
                arena,
                IntStream.range(0, 1 << bits)
                        .mapToObj(i -> root.pow(ReversedPowers.reverse(i << shift, size / 2)))
                        .toArray(Fr[]::new));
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
            FrVector twiddle = FrVector.of(arena, Fr.ZERO);
            for (int pair = fromPair; pair < toPair; pair++) {
                int block = pair >> shift;
                int low = pair + (block << shift);
                if (pair == fromPair || pair == block << shift) {
                    twiddle.multiply(0, lowTwiddles, block & ((1 << lowBits) - 1), highTwiddles, block >> lowBits);
                }
                if (toReversed) {
                    spare.multiply(0, vector, low + half, twiddle, 0);
                    vector.subtract(low + half, vector, low, spare, 0);
                    vector.add(low, vector, low, spare, 0);
                } else {
                    spare.subtract(0, vector, low, vector, low + half);
                    vector.add(low, vector, low, vector, low + half);
                    vector.multiply(low + half, spare, 0, twiddle, 0);
                }
            }
        }
    }
}
