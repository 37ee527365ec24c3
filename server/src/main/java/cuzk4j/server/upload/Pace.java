package cuzk4j.server.upload;

import java.time.Duration;
import java.util.Optional;

/** Judges an upload that holds room, by what has arrived at the end of each period. */
final class Pace {
    private static final int PERIODS_IN_KEEPALIVE = 6;
    private static final int MOST_PERIODS = 2 * PERIODS_IN_KEEPALIVE;

    /** More than one, since a pause of our own can spoil one. */
    private static final int IDLING_PERIODS = 2;

    /** A full room needs about 7 Mbit/s for this, so a slow link alone costs nobody their turn. */
    private static final Duration LONGEST_UPLOAD = Duration.ofMinutes(5);

    private static final long LEAST_BYTES_A_SECOND = 16 << 10;

    private final Duration period;
    private final long bytesASecond;
    private Count last;
    private int silent;
    private int slow;
    private int idling;

    /** The bytes that have arrived so far, for the upload and for its connection, and the calls that are open on that. */
    record Count(long upload, long connection, int calls) {}

    Pace(Duration keepalive, long length, Count start) {
        period = keepalive.dividedBy(PERIODS_IN_KEEPALIVE);
        bytesASecond = Math.max(LEAST_BYTES_A_SECOND, length / LONGEST_UPLOAD.toSeconds());
        last = start;
    }

    Duration period() {
        return period;
    }

    /**
     * Returns the reason, if the upload must give up its room. A slow one may keep it while nobody else wants it. On
     * a busy connection it gets longer, and need only keep up with half of an equal share.
     */
    Optional<String> endPeriod(Count now, boolean othersWait) {
        long gained = now.upload() - last.upload();
        double due = bytesASecond * (period.toNanos() / 1e9);
        silent = gained == 0 ? silent + 1 : 0;
        long shared = now.connection() - last.connection();
        slow = gained < Math.min(due, shared / (2.0 * now.calls())) ? slow + 1 : 0;
        idling = shared < due ? idling + 1 : 0;
        last = now;
        if (silent >= MOST_PERIODS) {
            return Optional.of("the caller stopped sending its request");
        }
        return othersWait && (idling >= IDLING_PERIODS || slow >= MOST_PERIODS)
                ? Optional.of("the request came too slowly, under %d KiB/s, while others waited"
                        .formatted(bytesASecond >> 10))
                : Optional.empty();
    }
}
