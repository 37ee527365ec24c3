package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.Priority;
import cuzk4j.filecoin.model.ProofKind;

/**
 * A request, without its bytes.
 *
 * @param digest identifies the content; at least 16 hexadecimal digits
 * @param connection numbers the connection on which a caller waits
 */
public record Submission(
        JobLabel subject,
        String digest,
        Target target,
        ProofKind kind,
        Priority priority,
        long bytes,
        Origin origin,
        long connection) {
    /** For a call that takes none of a Curio process's places. */
    public static final long NO_CONNECTION = 0;

    public enum Origin {
        /** A caller who waits; the job is cancelled some time after the last one leaves. */
        WAITING,
        /** A caller who may come back for the result. */
        DETACHED,
        /** The engine itself. The job is not counted, listed afterwards or kept. */
        WARM_UP
    }
}
