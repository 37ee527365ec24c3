package cuzk4j.server.upload;

import java.time.Duration;
import java.util.Optional;

/** Detects an upload that holds a reservation but has stalled or is too slow. It samples once a period. */
final class StallDetector {
    private static final int PERIODS_IN_KEEPALIVE = 6;
    private static final int MOST_PERIODS = 2 * PERIODS_IN_KEEPALIVE;

    /** More than one, since a garbage collection in this process can spoil one sample. */
    private static final int MAX_IDLE_PERIODS = 2;

    /** Filling a whole quota in this time takes about 7 Mbit/s, so a link that is merely slow is not cut off. */
    private static final Duration LONGEST_UPLOAD = Duration.ofMinutes(5);

    private static final long LEAST_BYTES_A_SECOND = 16 << 10;

    private final Duration period;
    private final long bytesASecond;
    private Count last;
    private int stalledPeriods;
    private int slowPeriods;
    private int idlePeriods;

    /** The bytes that have arrived so far, for the upload and for its connection, and the calls that are open on that. */
    record Count(long upload, long connection, int calls) {}

    StallDetector(Duration keepalive, long length, Count start) {
        period = keepalive.dividedBy(PERIODS_IN_KEEPALIVE);
        bytesASecond = Math.max(LEAST_BYTES_A_SECOND, length / LONGEST_UPLOAD.toSeconds());
        last = start;
    }

    Duration period() {
        return period;
    }

    /**
     * Returns the reason if the upload must be aborted. A slow one is aborted only while others wait. If its connection
     * is busy with other calls, it gets more periods, and needs only half of a fair share of that connection.
     */
    Optional<String> endPeriod(Count now, boolean othersWait) {
        long gained = now.upload() - last.upload();
        double due = bytesASecond * (period.toNanos() / 1e9);
        stalledPeriods = gained == 0 ? stalledPeriods + 1 : 0;
        long shared = now.connection() - last.connection();
        slowPeriods = gained < Math.min(due, shared / (2.0 * now.calls())) ? slowPeriods + 1 : 0;
        idlePeriods = shared < due ? idlePeriods + 1 : 0;
        last = now;
        if (stalledPeriods >= MOST_PERIODS) {
            return Optional.of("the caller stopped sending its request");
        }
        return othersWait && (idlePeriods >= MAX_IDLE_PERIODS || slowPeriods >= MOST_PERIODS)
                ? Optional.of("the request came too slowly, under %d KiB/s, while others waited"
                        .formatted(bytesASecond >> 10))
                : Optional.empty();
    }
}
