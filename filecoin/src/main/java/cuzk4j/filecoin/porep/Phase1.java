package cuzk4j.filecoin.porep;

import cuzk4j.filecoin.vanilla.PorepChallenge;
import cuzk4j.math.Fr;
import java.util.List;

/** The output of sealing's commit phase 1 ("C1"), without the parts that repeat others. */
record Phase1(
        SealProof proof,
        Fr commR,
        Fr commD,
        Fr replicaId,
        byte[] seed,
        byte[] ticket,
        List<List<PorepChallenge>> partitions) {

    /** The root of tree C, which is stated nowhere but in the paths. */
    Fr commC() {
        return partitions.getFirst().getFirst().column().path().root();
    }

    /** The root of tree R, likewise. */
    Fr commRLast() {
        return partitions.getFirst().getFirst().replica().root();
    }
}
