package cuzk4j.filecoin.vanilla;

/** A sector's Merkle tree. Level 0 is next to the leaves. */
public record TreeShape(Hasher hasher, int logLeaves) {
    public enum Hasher {
        /** Binary; a node is the low 254 bits of SHA-256 over its children's 32 little-endian bytes each. */
        SHA256,
        /** Eight children a node, and two at the root if one bit of the index is left over. */
        POSEIDON
    }

    /** Tree D, over the sector's data. */
    public static TreeShape data(int logNodes) {
        return new TreeShape(Hasher.SHA256, logNodes);
    }

    /** Trees R and C, over the replica and the columns of labels. */
    public static TreeShape replica(int logNodes) {
        return new TreeShape(Hasher.POSEIDON, logNodes);
    }

    public int levels() {
        return Math.ceilDiv(logLeaves, bitsPerLevel());
    }

    /** How many bits of a leaf's index the levels below this one consume; {@code level} may be {@link #levels()}. */
    public int bitsBelow(int level) {
        return Math.min(level * bitsPerLevel(), logLeaves);
    }

    /** How many bits of a leaf's index this level consumes. */
    public int bits(int level) {
        return bitsBelow(level + 1) - bitsBelow(level);
    }

    public int arity(int level) {
        return 1 << bits(level);
    }

    /** How many siblings a path has below this level. */
    public int firstSibling(int level) {
        return level * (arity(0) - 1);
    }

    /** How many siblings a whole path has. */
    public int siblings() {
        return firstSibling(levels() - 1) + arity(levels() - 1) - 1;
    }

    private int bitsPerLevel() {
        return hasher == Hasher.SHA256 ? 1 : 3;
    }
}
