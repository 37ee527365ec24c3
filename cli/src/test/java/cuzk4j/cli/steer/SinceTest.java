package cuzk4j.cli.steer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinceTest {
    /** 13:00 there. */
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2026-03-02T12:00:00Z"), ZoneId.of("Europe/Berlin"));

    @ParameterizedTest
    @CsvSource({
        "7d, PT168H",
        "1h30m, PT90M",
        "2026-03-01, PT37H",
        "2026-03-02T12:30, PT30M",
        "2026-03-02 12:59:15, PT45S",
        "2026-03-02T11:59:58.500Z, PT1.5S",
        "2026-03-02T06:00-05:00, PT1H"
    })
    void aDurationOrADateIsTheTimeThatHasPassed(String text, Duration passed) {
        assertThat(Since.parse(text, CLOCK)).isEqualTo(passed);
    }

    @ParameterizedTest
    @CsvSource({"2026-02-30, not a date", "2026-03-03, in the future", "yesterday, not a duration"})
    void anythingElseIsRefused(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Since.parse(text, CLOCK))
                .withMessageContaining(cause);
    }
}
