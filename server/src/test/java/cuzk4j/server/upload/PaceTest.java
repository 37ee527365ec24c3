package cuzk4j.server.upload;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
    private static final int NEVER = 100;

    /** With the default keepalive, and so in periods of 5 s. */
    @ParameterizedTest
    @CsvSource({
        "60000000, 0,       false, 12",
        "60000000, 0,       true,  2",
        "60000000, 1,       false, 100",
        "60000000, 999999,  true,  2",
        "60000000, 1000000, true,  100",
        "200000,   81919,   true,  2",
        "200000,   81920,   true,  100"
    })
    void anUploadLosesItsRoomAfter(long length, long eachPeriod, boolean othersWait, int periods) {
        Pace pace = new Pace(Duration.ofSeconds(30), length, 0);
        int period = 1;
        while (period < NEVER && pace.endPeriod(period * eachPeriod, othersWait).isEmpty()) {
            period++;
        }

        assertThat(pace.period()).hasSeconds(5);
        assertThat(period).isEqualTo(periods);
    }
}
