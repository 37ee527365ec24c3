package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.Priority;
import cuzk4j.filecoin.model.ProofKind;

/**
 * A request, without its bytes.
 *
 * @param digest identifies the content; at least 16 hexadecimal digits
 * @param connection on which a caller waits
 */
public record Submission(
        JobLabel subject,
        String digest,
        Target target,
        ProofKind kind,
        Priority priority,
        long bytes,
        Origin origin,
        Connection connection) {
    /** For a call that takes none of a Curio process's places. */
    public static final Connection NO_CONNECTION = new Connection(0, 0);

    /**
     * A Curio process's one connection, to the daemon or to a balancer.
     *
     * @param openCalls those that a balancer has from it for all daemons, with this one; 0 without a balancer
     */
    public record Connection(long id, int openCalls) {}

    public enum Origin {
        /** A caller who waits; the job is cancelled some time after the last one leaves. */
        WAITING,
        /** A caller who may come back for the result. */
        DETACHED,
        /** The engine itself. The job is not counted, listed afterwards or kept. */
        WARM_UP
    }
}
