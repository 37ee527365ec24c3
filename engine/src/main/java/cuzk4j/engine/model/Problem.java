package cuzk4j.engine.model;

import cuzk4j.filecoin.model.CircuitId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that the operator on call should know: what, why, and what to do.
 *
 * @param circuit null unless it concerns one circuit alone
 * @param since when it began; null only until it is in a {@link Snapshot}
 * @param miner that of the job that it is about; otherwise 0
 */
public record Problem(
        Severity severity,
        String title,
        String reason,
        String remedy,
        @Nullable CircuitId circuit,
        @Nullable Instant since,
        long miner,
        List<Long> damagedSectors) {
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

    public Problem(Severity severity, String title, String reason, String remedy, @Nullable CircuitId circuit) {
        this(severity, title, reason, remedy, circuit, null, 0, List.of());
    }

    public Problem dated(Instant start) {
        return new Problem(severity, title, reason, remedy, circuit, start, miner, damagedSectors);
    }

    public boolean critical() {
        return severity != Severity.WARNING;
    }
}
