package cuzk4j.filecoin.vanilla;

import cuzk4j.math.Fr;
import cuzk4j.math.poseidon.Poseidon;
import java.util.List;

/**
 * SnapDeals' dimensions. A challenged node's number is, from the top: the partition, the apex leaf, and the place under
 * that leaf.
 *
 * @param challenges how many one partition has
 * @param hValues the circuit offers these choices of how many top bits of a node's number select its rho
 * @param hIndex the choice that the chain makes
 */
public record SnapShape(
        int logNodes, int partitionBits, int challenges, int apexBits, List<Integer> hValues, int hIndex) {
    private static final int DIGEST_BITS = 254;

    public static SnapShape of(int logNodes) {
        List<Integer> hValues = List.of(7, 8, 9, 10, 11, 12);
        return switch (logNodes) {
            case 6 -> new SnapShape(logNodes, 0, 10, 3, List.of(1, 1, 1, 1, 1, 1), 0);
            case 18 -> new SnapShape(logNodes, 2, 10, 7, hValues, 3);
            default -> new SnapShape(logNodes, 4, 86, 7, hValues, 3);
        };
    }

    /** The hash that gives the challenges, phi and rho. */
    public static Poseidon randomnessHash() {
        return Poseidon.of(2, Fr.of(1L << 40));
    }

    public int partitions() {
        return 1 << partitionBits;
    }

    public int apexLeaves() {
        return 1 << apexBits;
    }

    /** The apex leaves' height in tree D. */
    public int apexLevel() {
        return randomBits() - apexBits;
    }

    /** How many bits of a challenge come from a digest. */
    public int randomBits() {
        return logNodes - partitionBits;
    }

    public int challengesPerDigest() {
        return DIGEST_BITS / randomBits();
    }

    /** How many digests one partition takes. */
    public int digests() {
        return Math.ceilDiv(challenges, challengesPerDigest());
    }

    public int h() {
        return hValues.get(hIndex);
    }

    /** The first public input: the partition's number, and above it one bit for each choice of h. */
    public long partitionAndHSelect(int partition) {
        return partition + (1L << (hIndex + partitionBits));
    }

    public TreeShape dataTree() {
        return TreeShape.data(logNodes);
    }

    public TreeShape replicaTree() {
        return TreeShape.replica(logNodes);
    }
}
