package cuzk4j.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadThrottleTest {
    private static final long SECOND = 1_000_000_000;

    private long rate = 1000;
    private long now;
    private Runnable meanwhile = () -> {};
    private final ReadThrottle throttle = new ReadThrottle(() -> rate, () -> now, nanos -> {
        now += nanos;
        meanwhile.run();
    });

    @Test
    void aReadWaitsForTheBytesBeforeItAndIdleTimeIsNotSavedUp() {
        now = 100 * SECOND;
        for (int i = 0; i < 5; i++) {
            throttle.acquire(500, () -> false);
        }
        assertThat(now).isEqualTo(102 * SECOND);
    }

    @Test
    void backgroundReadingWaitsUntilNobodyElseDoes() {
        throttle.acquire(1000, () -> false);
        meanwhile = () -> {
            if (now == SECOND / 2 || now == 3 * SECOND / 2) {
                throttle.acquire(1000, () -> true);
            }
        };
        throttle.acquireSpare(1000, () -> false);
        assertThat(now).isEqualTo(3 * SECOND);

        throttle.acquire(1, () -> false);
        assertThat(now).isEqualTo(4 * SECOND);
    }

    @Test
    void aNewRateOrACancellationEndsTheWait() {
        throttle.acquire(1_000_000, () -> false);
        throttle.acquire(1, () -> now >= SECOND);
        assertThat(now).isEqualTo(SECOND);

        meanwhile = () -> rate = now >= 2 * SECOND ? 0 : rate;
        throttle.acquire(1_000_000, () -> false);
        throttle.acquireSpare(1_000_000, () -> false);
        assertThat(now).isEqualTo(2 * SECOND);
    }
}
