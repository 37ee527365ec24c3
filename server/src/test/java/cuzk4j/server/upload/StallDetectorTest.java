package cuzk4j.server.upload;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StallDetectorTest {
    private static final int NEVER = 100;

    /** With the default keepalive, and so in periods of 5 s, on a connection with 3,000 calls. */
    @ParameterizedTest
    @CsvSource({
        "60000000, 0,       0,        false, 12",
        "60000000, 0,       0,        true,  2",
        "60000000, 1,       0,        false, 100",
        "60000000, 999999,  0,        true,  2",
        "60000000, 1000000, 0,        true,  100",
        "200000,   81919,   0,        true,  2",
        "200000,   81920,   0,        true,  100",
        "200000,   1,       50000000, true,  12",
        "200000,   16384,   50000000, true,  100"
    })
    void anUploadLosesItsRoomAfter(long length, long own, long neighbours, boolean othersWait, int periods) {
        StallDetector pace = new StallDetector(Duration.ofSeconds(30), length, new StallDetector.Count(0, 0, 3000));
        int period = 1;
        while (period < NEVER
                && pace.endPeriod(new StallDetector.Count(period * own, period * (own + neighbours), 3000), othersWait)
                        .isEmpty()) {
            period++;
        }

        assertThat(pace.period()).hasSeconds(5);
        assertThat(period).isEqualTo(periods);
    }
}
