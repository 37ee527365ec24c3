package cuzk4j.engine.model;

import cuzk4j.filecoin.model.CircuitId;
import org.jspecify.annotations.Nullable;

/**
 * Something that the operator on call should know: what, why, and what to do.
 *
 * @param circuit null unless it concerns one circuit alone
 */
public record Problem(
        Severity severity,
        String title,
        String reason,
        String remedy,
        @Nullable CircuitId circuit) {
    /** The worst first. */
    public enum Severity {
        /** While it lasts, the daemon should be sent no work at all. */
        BLOCKING,
        /** It can cost a PoSt, or stops a whole kind of work. */
        CRITICAL,
        WARNING
    }

    public Problem(Severity severity, String title, String reason, String remedy) {
        this(severity, title, reason, remedy, null);
    }

    public boolean critical() {
        return severity != Severity.WARNING;
    }
}
