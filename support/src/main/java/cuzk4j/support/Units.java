package cuzk4j.support;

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

    /** For a figure that the reader may have to put into a setting. */
    public static String exactBytes(long bytes) {
        return bytes + " bytes (" + bytes(bytes) + ")";
    }

    public static String seconds(double seconds) {
        return seconds < 1 ? figure(seconds * 1000) + " ms" : figure(seconds) + " s";
    }

    /** A time that may be days, to about two digits. */
    public static String span(double seconds) {
        if (seconds < 99.5) {
            return Math.round(seconds) + " s";
        }
        if (seconds >= 48 * 3600) {
            return String.format(Locale.ROOT, "%.1f days", seconds / 86_400);
        }
        return seconds < 99.5 * 60
                ? Math.round(seconds / 60) + " min"
                : String.format(Locale.ROOT, "%.1f h", seconds / 3600);
    }

    /** Hours, minutes and seconds. */
    public static String clock(double seconds) {
        long whole = (long) seconds;
        return String.format(Locale.ROOT, "%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    /** At least three significant digits. */
    public static String figure(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%.0f", value);
    }
}
