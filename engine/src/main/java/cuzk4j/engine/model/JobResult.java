package cuzk4j.engine.model;

import static java.time.Duration.ZERO;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended.
 *
 * @param serial tells attempts with one id apart, also across restarts
 * @param circuit null if the request was never decoded
 * @param proof the verified proofs of all partitions in order, or empty after a failure; do not modify it
 * @param failure null if the job completed
 * @param retries how often a partition had to be made again
 */
public record JobResult(
        long serial,
        String jobId,
        JobLabel subject,
        ProofKind kind,
        @Nullable CircuitId circuit,
        Outcome outcome,
        byte[] proof,
        @Nullable Failure failure,
        int retries,
        Timings timings,
        List<Snapshot.PartitionStatus> partitions) {
    private static final byte[] NO_PROOF = {};

    /**
     * Where the time went. The stages overlap, so they do not add up to the total.
     *
     * @param queueWait from arrival until the first witness was begun, less decoding
     * @param decode decoding the request and checking its vanilla proofs
     * @param load the part of the job's life in which its parameters were being loaded
     * @param witness summed over partitions
     * @param card summed over partitions; a shared pass is divided among them
     * @param verify assembling, blinding and verifying, summed over partitions
     */
    public record Timings(
            Duration queueWait,
            Duration decode,
            Duration load,
            Duration witness,
            Duration card,
            Duration verify,
            Duration total) {
        public static final Timings NONE = new Timings(ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO);
    }

    /** The end of a request that never became a job. */
    public static JobResult notAccepted(long serial, String id, JobLabel label, ProofKind kind, Failure failure) {
        Outcome outcome = failure.cause() == Failure.Cause.CANCELLED ? Outcome.CANCELLED : Outcome.REFUSED;
        return new JobResult(serial, id, label, kind, null, outcome, NO_PROOF, failure, 0, Timings.NONE, List.of());
    }

    /** What is known of a job whose end is never heard of. */
    public static JobResult interrupted(long serial, String id, JobLabel label, ProofKind kind) {
        Failure failure = new Failure(Failure.Cause.SHUTDOWN, "the daemon died before it recorded this job's end");
        return new JobResult(
                serial, id, label, kind, null, Outcome.INTERRUPTED, NO_PROOF, failure, 0, Timings.NONE, List.of());
    }

    /** The same result for a caller who knows the job by another id. */
    public JobResult named(String otherId) {
        return new JobResult(
                serial, otherId, subject, kind, circuit, outcome, proof, failure, retries, timings, partitions);
    }

    public JobResult withoutProof() {
        return new JobResult(
                serial, jobId, subject, kind, circuit, outcome, NO_PROOF, failure, retries, timings, partitions);
    }

    /** The sectors whose vanilla proofs were wrong. */
    public List<Long> damagedSectors() {
        return failure == null ? List.of() : failure.damagedSectors();
    }
}
