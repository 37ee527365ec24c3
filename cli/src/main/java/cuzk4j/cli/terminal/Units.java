package cuzk4j.cli.terminal;

import java.util.List;
import java.util.Locale;

/** Quantities as people read them, the same in every locale. */
public final class Units {
    private static final List<String> SIZES = List.of("B", "KiB", "MiB", "GiB", "TiB");

    private Units() {}

    public static String bytes(long bytes) {
        int power = Math.min((63 - Long.numberOfLeadingZeros(bytes | 1)) / 10, SIZES.size() - 1);
        return power == 0 ? bytes + " B" : figure(bytes / Math.pow(1024, power)) + " " + SIZES.get(power);
    }

    public static String seconds(double seconds) {
        return seconds < 1 ? figure(seconds * 1000) + " ms" : figure(seconds) + " s";
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    /** At least three significant digits. */
    public static String figure(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%.0f", value);
    }
}
