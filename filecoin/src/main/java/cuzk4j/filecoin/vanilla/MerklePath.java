package cuzk4j.filecoin.vanilla;

import cuzk4j.math.Fr;

/**
 * The opening of one leaf.
 *
 * @param index the leaf's number, as the path's own positions spell it
 * @param siblings Montgomery elements of four longs each, from the leaf's level up, and left to right within a level
 */
public record MerklePath(TreeShape shape, long index, Fr leaf, Fr root, long[] siblings) {
    /** Where the running hash stands among this level's children. */
    public int position(int level) {
        return (int) (index >>> shape.bitsBelow(level)) & (shape.arity(level) - 1);
    }

    public Fr sibling(int level, int i) {
        return Fr.load(siblings, shape.firstSibling(level) + i);
    }

    /** Writes this level's children in their order to the start of {@code out}, given the running hash. */
    public void children(int level, long[] node, int nodeIndex, long[] out) {
        int position = position(level);
        int first = shape.firstSibling(level);
        System.arraycopy(node, 4 * nodeIndex, out, 4 * position, 4);
        System.arraycopy(siblings, 4 * first, out, 0, 4 * position);
        int after = shape.arity(level) - 1 - position;
        System.arraycopy(siblings, 4 * (first + position), out, 4 * (position + 1), 4 * after);
    }
}
