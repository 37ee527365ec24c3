package cuzk4j.cli.steer;

import cuzk4j.command.options.Converters;
import cuzk4j.server.config.Quantities;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Reads a duration or a date as the time that has passed, which means the same on a daemon whose clock differs. */
final class Since extends Converters.Parsing<Duration> {
    private static final DateTimeFormatter DATE = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd['T'HH:mm[:ss]")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .appendPattern("[XXX]]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    Since() {
        super(text -> parse(text, Clock.system(ZoneId.systemDefault())));
    }

    static Duration parse(String text, Clock clock) {
        if (!text.matches("\\d+-.*")) {
            return Quantities.duration(text);
        }
        try {
            ZonedDateTime then = ZonedDateTime.parse(text.replace(' ', 'T'), DATE.withZone(clock.getZone()));
            Duration passed = Duration.between(then.toInstant(), clock.instant());
            if (passed.isNegative()) {
                throw new IllegalArgumentException("'" + text + "' is in the future");
            }
            return passed;
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a date such as 2026-03-01 or 2026-03-01T14:00", e);
        }
    }
}
