package cuzk4j.engine.model;

import java.util.List;

/**
 * Why a job has no proof.
 *
 * @param message a sentence for the operator; it may quote the request
 * @param damagedSectors the sectors whose vanilla proofs are wrong, if that is the reason
 * @param isTransient whether it should pass by itself, so that sealing jobs wait for that instead of failing
 */
public record Failure(Cause cause, String message, List<Long> damagedSectors, boolean isTransient) {
    /** What is to blame. */
    public enum Cause {
        /** The request is malformed, or its vanilla proof is wrong. */
        INPUT,
        /** A parameter file is missing, damaged or not trusted. */
        PARAMETERS,
        /** A card failed or answered wrongly, or no card serves this kind. */
        CARD,
        /** The job does not fit the memory budget or any card. */
        MEMORY,
        /** The host has no file descriptors left. */
        HOST,
        /** The queue is at its bound, so the job was not accepted. */
        OVERLOADED,
        /** The engine is stopping. */
        SHUTDOWN,
        /** The job was cancelled, or its last caller left. */
        CANCELLED,
        /** A defect of this program. */
        INTERNAL
    }

    public Failure {
        damagedSectors = List.copyOf(damagedSectors);
    }

    public static Failure forNow(Cause cause, String message) {
        return new Failure(cause, message, List.of(), true);
    }

    public Failure(Cause cause, String message, List<Long> damagedSectors) {
        this(cause, message, damagedSectors, false);
    }

    public Failure(Cause cause, String message) {
        this(cause, message, List.of());
    }
}
