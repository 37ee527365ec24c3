package cuzk4j.filecoin.vanilla;

import cuzk4j.math.Fr;
import java.util.List;

/** All that the witness of SnapDeals partition {@code index} is made from. */
public record SnapPartition(
        SnapShape shape,
        int index,
        Fr commROld,
        Fr commDNew,
        Fr commRNew,
        Fr commC,
        List<Fr> apexLeaves,
        List<SnapChallenge> challenges) {
    /** The root of the old tree R. */
    public Fr oldRoot() {
        return challenges.getFirst().oldReplica().root();
    }

    /** The root of the new tree R. */
    public Fr newRoot() {
        return challenges.getFirst().newReplica().root();
    }
}
