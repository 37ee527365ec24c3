package cuzk4j.server.upload;

import java.time.Duration;
import java.util.Optional;

/** Judges an upload that holds room, by what has arrived at the end of each period. */
final class Pace {
    private static final int PERIODS_IN_KEEPALIVE = 6;
    private static final int SILENT_PERIODS = 2 * PERIODS_IN_KEEPALIVE;

    /** More than one, since a pause of our own can spoil one. */
    private static final int SLOW_PERIODS = 2;

    /** A full room needs about 7 Mbit/s for this, so a slow link alone costs nobody their turn. */
    private static final Duration LONGEST_UPLOAD = Duration.ofMinutes(5);

    private static final long LEAST_BYTES_A_SECOND = 16 << 10;

    private final Duration period;
    private final long bytesASecond;
    private long received;
    private int silent;
    private int slow;

    /** @param received what had arrived when the upload got its turn */
    Pace(Duration keepalive, long length, long received) {
        this.period = keepalive.dividedBy(PERIODS_IN_KEEPALIVE);
        this.bytesASecond = Math.max(LEAST_BYTES_A_SECOND, length / LONGEST_UPLOAD.toSeconds());
        this.received = received;
    }

    Duration period() {
        return period;
    }

    /** Returns the reason, if the upload must give up its room. A slow one may keep it while nobody else wants it. */
    Optional<String> endPeriod(long receivedNow, boolean othersWait) {
        long gained = receivedNow - received;
        received = receivedNow;
        silent = gained == 0 ? silent + 1 : 0;
        slow = gained < bytesASecond * (period.toNanos() / 1e9) ? slow + 1 : 0;
        if (silent >= SILENT_PERIODS) {
            return Optional.of("the caller stopped sending its request");
        }
        return slow >= SLOW_PERIODS && othersWait
                ? Optional.of("the request came too slowly, under %d KiB/s, while others waited"
                        .formatted(bytesASecond >> 10))
                : Optional.empty();
    }
}
