package cuzk4j.bench.report;

import cuzk4j.support.Units;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;

/** One measured quantity. Its name is what pairs it with the same quantity of another run. */
public record Figure(String name, double value, Unit unit) {
    /** What a value counts. */
    public enum Unit {
        SECONDS,
        BYTES,
        SHARE,
        COUNT
    }

    public Figure {
        Objects.requireNonNull(name, "a figure has no name");
        Objects.requireNonNull(unit, "a figure has no unit");
    }

    public static Figure seconds(String name, double seconds) {
        return new Figure(name, seconds, Unit.SECONDS);
    }

    public static Figure bytes(String name, long bytes) {
        return new Figure(name, (double) bytes, Unit.BYTES);
    }

    public static Figure share(String name, double share) {
        return new Figure(name, share, Unit.SHARE);
    }

    public static Figure count(String name, long count) {
        return new Figure(name, (double) count, Unit.COUNT);
    }

    /** Of repeated timings: the least, the median and the most. One gives only its value, and none gives nothing. */
    public static List<Figure> spread(String name, DoubleStream times) {
        double[] sorted = times.sorted().toArray();
        int count = sorted.length;
        if (count == 0) {
            return List.of();
        }
        Figure median = seconds(name + ", median", (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
        return count == 1
                ? List.of(median)
                : List.of(seconds(name + ", least", sorted[0]), median, seconds(name + ", most", sorted[count - 1]));
    }

    String text() {
        return switch (unit) {
            case SECONDS -> Units.seconds(value);
            case BYTES -> Units.bytes((long) value);
            case SHARE -> Units.percent(value);
            case COUNT -> Long.toString((long) value);
        };
    }
}
