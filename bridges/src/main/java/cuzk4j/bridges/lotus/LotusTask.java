package cuzk4j.bridges.lotus;

import java.util.Arrays;
import java.util.Optional;

/** The tasks that this worker takes. */
enum LotusTask {
    COMMIT("SealCommit2", "seal/v0/commit/2", "porep"),
    UPDATE("ProveReplicaUpdate2", "seal/v0/provereplicaupdate/2", "snap");

    final String method;

    /** The name in the miner's scheduler. */
    final String type;

    /** Our name for the proof. */
    final String kind;

    LotusTask(String method, String type, String kind) {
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
