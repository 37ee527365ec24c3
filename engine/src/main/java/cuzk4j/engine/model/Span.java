package cuzk4j.engine.model;

import cuzk4j.filecoin.model.ProofKind;
import java.util.Map;

/**
 * One bar of the timeline. Times are nanoseconds since the engine was made.
 *
 * @param serial the job's {@link JobResult#serial}; 0 for {@link Stage#LOAD}
 * @param jobId for {@link Stage#LOAD}, the circuit id
 * @param partition {@link #NONE} for a stage of the whole job
 * @param card an index into {@link Snapshot#cards()}, or {@link #NONE} on the host
 * @param endNanos equal to the start while the span is open
 * @param shared how many partitions took part in the same pass; each has a span with the same times
 * @param deviceNanos the card's own time for the whole pass, by the back end's stage names
 */
public record Span(
        Stage stage,
        long serial,
        String jobId,
        ProofKind kind,
        int partition,
        int card,
        long startNanos,
        long endNanos,
        int shared,
        Map<String, Long> deviceNanos) {
    public static final int NONE = -1;

    public enum Stage {
        /** Decoding a request and checking its vanilla proofs. */
        DECODE,
        /** Loading a circuit's parameters onto a card. */
        LOAD,
        WITNESS,
        /** From a finished witness to its first task on a card. */
        WAIT,
        /** Constraint evaluation, the NTTs and the H MSM. */
        QUOTIENT,
        /** The pass over L, A and B. It may come before or after the quotient. */
        SUMS,
        VERIFY
    }

    public long nanos() {
        return endNanos - startNanos;
    }

    /** This span, ended. */
    public Span until(long end, Map<String, Long> device) {
        return new Span(stage, serial, jobId, kind, partition, card, startNanos, end, shared, device);
    }
}
