package cuzk4j.engine.scheduler;

import java.util.Locale;

/** Sizes in messages. */
final class Bytes {
    private Bytes() {}

    static String text(long bytes) {
        return String.format(Locale.ROOT, "%d bytes (%.2f GiB)", bytes, bytes / (double) (1 << 30));
    }

    static String brief(long bytes) {
        return bytes < 1 << 30
                ? Math.ceilDiv(bytes, 1 << 20) + " MiB"
                : String.format(Locale.ROOT, "%.1f GiB", bytes / (double) (1 << 30));
    }
}
