package cuzk4j.engine.card;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices a call that does not return. It counts its own ticks instead of reading a clock, so that a process
 * which was suspended does not blame its card.
 */
final class Watchdog {
    /** Forty times as long as a step should take. */
    private static final Duration SUSPICIOUS = Duration.ofSeconds(2);

    private static final class Call {
        final Duration limit;
        volatile Duration seenFor = Duration.ZERO;

        Call(Duration limit) {
            this.limit = limit;
        }

        boolean longerThan(Duration duration) {
            return seenFor.compareTo(duration) > 0;
        }
    }

    private final Supplier<Duration> usualLimit;
    private final Consumer<Boolean> onUnresponsive;
    private final Consumer<Duration> onOverdue;
    private volatile @Nullable Call current;
    private boolean unresponsive;

    /**
     * @param onUnresponsive hears true when a call has become suspiciously long, and false when it has returned
     * @param onOverdue hears the limit that a call has exceeded
     */
    Watchdog(Supplier<Duration> usualLimit, Consumer<Boolean> onUnresponsive, Consumer<Duration> onOverdue) {
        this.usualLimit = usualLimit;
        this.onUnresponsive = onUnresponsive;
        this.onOverdue = onOverdue;
    }

    void guard(Runnable call) {
        guard(usualLimit.get(), call);
    }

    void guard(Duration limit, Runnable call) {
        current = new Call(limit);
        try {
            call.run();
        } finally {
            current = null;
        }
    }

    /** Call it from one thread, once in each period. */
    void tick(Duration period) {
        Call call = current;
        if (call != null && !call.longerThan(call.limit)) {
            Duration seenFor = call.seenFor.plus(period);
            call.seenFor = seenFor;
            if (call.longerThan(call.limit)) {
                onOverdue.accept(call.limit);
            }
        }
        if (unresponsive != (call != null && call.longerThan(SUSPICIOUS))) {
            unresponsive = !unresponsive;
            onUnresponsive.accept(unresponsive);
        }
    }

    boolean stuck() {
        Call call = current;
        return call != null && call.longerThan(call.limit);
    }
}
