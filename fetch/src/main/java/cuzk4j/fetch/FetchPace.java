package cuzk4j.fetch;

import com.google.common.collect.Comparators;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * How hard a download pulls, and how patient it is.
 *
 * @param pieceBytes how much one request asks for
 * @param pause the first wait before another attempt; later ones are longer
 * @param timeout how long a connection may stay silent
 */
record FetchPace(int connections, int pieceBytes, Duration pause, Duration timeout) {
    private static final int LONGEST_PAUSE = 20;

    /** The property is for tests that run the program as a process. */
    private static final Duration FIRST_PAUSE = Duration.ofMillis(Long.getLong("cuzk4j.fetch.pauseMillis", 3000));

    static FetchPace of(int connections) {
        return new FetchPace(connections, 8 << 20, FIRST_PAUSE, Duration.ofSeconds(60));
    }

    /**
     * The wait after so many attempts in a row have brought nothing, or empty if it is time to give up. A mistyped gateway
     * is reported in seconds, and one that has worked gets minutes to come back.
     */
    Optional<Duration> restAfter(int attempts, boolean hasWorked, IOException failure) {
        if (failure instanceof Gateway.Refusal || attempts >= (hasWorked ? 10 : 3)) {
            return Optional.empty();
        }
        Duration ours = pause.multipliedBy(Math.min(1L << (attempts - 1), LONGEST_PAUSE));
        return Optional.of(failure instanceof Gateway.Busy busy ? Comparators.max(ours, busy.retryAfter) : ours);
    }
}
