package cuzk4j.bridges.lotus;

import cuzk.v1.ProofKind;
import java.util.Arrays;
import java.util.Optional;

/** The tasks that this worker takes. */
public enum LotusTask {
    COMMIT("SealCommit2", "seal/v0/commit/2", "porep", ProofKind.POREP_SEAL_COMMIT),
    UPDATE("ProveReplicaUpdate2", "seal/v0/provereplicaupdate/2", "snap", ProofKind.SNAP_DEALS_UPDATE);

    final String method;

    /** The name in the miner's scheduler. */
    final String type;

    /** Our name for the proof. */
    final String kind;

    final ProofKind proofKind;

    LotusTask(String method, String type, String kind, ProofKind proofKind) {
        this.proofKind = proofKind;
        this.method = method;
        this.type = type;
        this.kind = kind;
    }

    static Optional<LotusTask> calledBy(String rpcMethod) {
        return Arrays.stream(values())
                .filter(task -> rpcMethod.equals("Filecoin." + task.method))
                .findAny();
    }
}
