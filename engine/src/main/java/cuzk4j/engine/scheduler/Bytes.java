package cuzk4j.engine.scheduler;

import java.util.Locale;

/** Sizes in messages. */
final class Bytes {
    private Bytes() {}

    static String text(long bytes) {
        return String.format(Locale.ROOT, "%d bytes (%.2f GiB)", bytes, bytes / (double) (1 << 30));
    }
}
