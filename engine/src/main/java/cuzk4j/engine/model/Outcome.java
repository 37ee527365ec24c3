package cuzk4j.engine.model;

import org.jspecify.annotations.Nullable;

/** How a request ended. Every count, list and log line uses this. */
public enum Outcome {
    COMPLETED,
    /** It was tried, and gave no proof. */
    FAILED,
    /** An operator cancelled it, or its caller left. */
    CANCELLED,
    /** The daemon turned it away, or stopped before its end. That says nothing against a card or a file. */
    REFUSED,
    /** The daemon died first. Only the history of an earlier process has such jobs. */
    INTERRUPTED;

    /** For a job that was accepted. */
    public static Outcome of(@Nullable Failure failure) {
        if (failure == null) {
            return COMPLETED;
        }
        return switch (failure.cause()) {
            case CANCELLED -> CANCELLED;
            case OVERLOADED, SHUTDOWN -> REFUSED;
            default -> FAILED;
        };
    }
}
