package cuzk4j.groth16.prepare;

import cuzk4j.math.Fr;

/**
 * The share of a transform of points that is in memory at once.
 *
 * <p>The transform is the split-radix one, by decimation in frequency, because that has the fewest multiplications. Level
 * l cuts the vector into 2^l blocks, replaces the halves of each by their sum and difference, and multiplies by {@link
 * #factor}. The result is in bit-reversed order.
 *
 * <p>The levels run in two passes. In each, the vector falls apart into <em>lanes</em> that do not meet. A tile holds
 * some neighbouring lanes, with element e of lane c at e·lanes + c.
 *
 * @param second whether it belongs to the second pass
 * @param index its number within the pass
 */
public record Tile(Recipe recipe, boolean second, int index) {
    /** 384 MiB on the host and 576 MiB on a card. A resumed derivation counts on it, as on all sizes here. */
    private static final int MOST_LOG_POINTS = 22;

    /** Even a small transform has eight tiles, which show its progress. */
    private static final int LEAST_LOG_TILES = 3;

    /**
     * A whole transform: y_i = scale · Σ x_k · root^(ik), where x_k is first multiplied by k if {@code timesIndex}.
     *
     * @param root of the order 2^logSize
     */
    public record Recipe(int logSize, Fr root, Fr scale, boolean timesIndex) {}

    /** The logarithm of the number of points in each tile of a transform. */
    public static int logPoints(int logSize) {
        return Math.max(logSize - logSize / 2, Math.min(MOST_LOG_POINTS, logSize - LEAST_LOG_TILES));
    }

    static int countFor(int logSize) {
        return 1 << (logSize - logPoints(logSize));
    }

    public int points() {
        return 1 << logPoints(recipe.logSize());
    }

    public int firstLevel() {
        return second ? recipe.logSize() / 2 : 0;
    }

    /** A lane has 2^levels elements. */
    public int levels() {
        return second ? recipe.logSize() - firstLevel() : recipe.logSize() / 2;
    }

    public int logLanes() {
        return logPoints(recipe.logSize()) - levels();
    }

    public int firstLane() {
        return index << logLanes();
    }

    /** Whether its points are to be multiplied by their positions before its first level. */
    public boolean timesIndex() {
        return recipe.timesIndex() && !second;
    }

    /** Where one of its points stands in the whole vector. */
    int position(int point) {
        int element = point >> logLanes();
        int lane = firstLane() + (point & ((1 << logLanes()) - 1));
        return second
                ? (reverse(lane, firstLevel()) << levels()) + element
                : (element << (recipe.logSize() - levels())) + lane;
    }

    /**
     * What a point is multiplied by at the end of a level. A block whose number ends in an odd count of ones finishes
     * the radix-4 step of the block above it. Every other block begins such a step, and needs only the fourth root of
     * unity, for its last quarter. The scale rides on factors that are needed anyway: those of each level's block 1.
     */
    Fr factor(int level, int point) {
        int position = position(point);
        int logBlock = recipe.logSize() - level;
        int block = position >> logBlock;
        int half = 1 << (logBlock - 1);
        boolean upper = (position & half) != 0;
        int offset = position & (half - 1);
        if (Integer.numberOfTrailingZeros(~block) % 2 == 1) {
            Fr twiddle = recipe.root().pow(((upper ? 3L : 1L) * offset) << (level - 1));
            return block == 1 ? twiddle.multiply(recipe.scale()) : twiddle;
        }
        if (half == 1) {
            return block == 0 ? recipe.scale() : Fr.ONE;
        }
        return upper && offset >= half / 2 ? quarterTurn() : Fr.ONE;
    }

    /** The fourth root of unity that the transform uses. */
    public Fr quarterTurn() {
        return recipe.root().pow((1L << recipe.logSize()) / 4);
    }

    static int reverse(int value, int bits) {
        return bits == 0 ? 0 : Integer.reverse(value) >>> (Integer.SIZE - bits);
    }
}
