package cuzk4j.server.config;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and durations as people write them. */
public final class Quantities {
    private static final Pattern TERM = Pattern.compile("\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]*)\\s*");

    private static final Map<String, Long> BYTES = Map.of(
            "", 1L,
            "b", 1L,
            "kib", 1L << 10,
            "mib", 1L << 20,
            "gib", 1L << 30,
            "tib", 1L << 40,
            "kb", 1_000L,
            "mb", 1_000_000L,
            "gb", 1_000_000_000L,
            "tb", 1_000_000_000_000L);

    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    /** Keeps a duration far from overflowing when it is counted in nanoseconds. */
    private static final Duration LONGEST = Duration.ofDays(3650);

    private Quantities() {}

    /** Reads a size such as {@code 1.5GiB} or {@code 500 MB}. A bare {@code G} could mean either, and is refused. */
    public static long bytes(String text) {
        Matcher term = TERM.matcher(text.toLowerCase(Locale.ROOT));
        Long unit = term.matches() ? BYTES.get(term.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException("'" + text
                    + "' is not a size; write a number and KiB, MiB, GiB, TiB, KB, MB, GB or TB, as in 1.5GiB");
        }
        return scale(text, term.group(1), unit);
    }

    /** Reads a duration such as {@code 90s}, {@code 1.5h} or Go's {@code 1h30m0s}. A bare number is seconds. */
    public static Duration duration(String text) {
        String terms = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^[\\d.]+$", "$0s");
        Matcher term = TERM.matcher(terms);
        Duration sum = Duration.ZERO;
        do {
            Long unit = term.lookingAt() ? MILLISECONDS.get(term.group(2)) : null;
            if (unit == null) {
                throw new IllegalArgumentException(
                        "'" + text + "' is not a duration; write a number and ms, s, m, h or d, as in 5m");
            }
            sum = sum.plusMillis(scale(text, term.group(1), unit));
            term.region(term.end(), terms.length());
        } while (term.regionStart() < terms.length());
        if (sum.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("'" + text + "' is longer than ten years");
        }
        return sum;
    }

    private static long scale(String text, String number, long unit) {
        try {
            return new BigDecimal(number)
                    .multiply(BigDecimal.valueOf(unit))
                    .setScale(0, RoundingMode.DOWN)
                    .longValueExact();
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("'" + text + "' is too large", e);
        }
    }
}
