package cuzk4j.server.monitor;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import java.util.Collections;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Ends of jobs that no engine ran. */
final class Results {
    private Results() {}

    /** A PoRep of miner 1000. */
    static JobResult of(String id, long sector, @Nullable Failure failure) {
        return new JobResult(
                1,
                id,
                new JobLabel(id, 1000, OptionalLong.of(sector), OptionalInt.empty()),
                ProofKind.POREP,
                null,
                Outcome.of(failure),
                new byte[1920],
                failure,
                0,
                JobResult.Timings.NONE,
                Collections.nCopies(10, new Snapshot.PartitionStatus(0, Snapshot.PartitionState.DONE, 1, 1)));
    }
}
