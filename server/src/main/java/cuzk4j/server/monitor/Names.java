package cuzk4j.server.monitor;

import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.Locale;

/** How values are spelled in metrics, JSON and traces. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** cuzk's metrics have underscores where its status has hyphens. */
    static String label(ProofKind kind) {
        return kind.cuzkName().replace('-', '_');
    }

    static double seconds(long nanos) {
        return nanos / 1e9;
    }

    static double seconds(Duration duration) {
        return seconds(duration.toNanos());
    }
}
