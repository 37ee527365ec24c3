package cuzk4j.engine;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices a call that does not return. It counts the watcher's own visits instead of reading a clock, so that a process
 * which was suspended does not blame its card.
 */
final class Watchdog {
    private static final class Call {
        final Duration limit;
        volatile Duration seenFor = Duration.ZERO;

        Call(Duration limit) {
            this.limit = limit;
        }

        boolean overdue() {
            return seenFor.compareTo(limit) > 0;
        }
    }

    private final Duration usualLimit;
    private volatile @Nullable Call current;

    Watchdog(Duration usualLimit) {
        this.usualLimit = usualLimit;
    }

    void guard(Runnable call) {
        guard(usualLimit, call);
    }

    void guard(Duration limit, Runnable call) {
        current = new Call(limit);
        try {
            call.run();
        } finally {
            current = null;
        }
    }

    /** For one watcher, once in each period. Returns the limit that the running call has just passed, if it has. */
    Optional<Duration> overdue(Duration period) {
        Call call = current;
        if (call == null || call.overdue()) {
            return Optional.empty();
        }
        Duration seenFor = call.seenFor.plus(period);
        call.seenFor = seenFor;
        return call.overdue() ? Optional.of(call.limit) : Optional.empty();
    }

    boolean stuck() {
        Call call = current;
        return call != null && call.overdue();
    }
}
