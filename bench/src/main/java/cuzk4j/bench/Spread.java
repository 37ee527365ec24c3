package cuzk4j.bench;

import cuzk4j.bench.report.Figure;
import java.util.List;
import java.util.stream.DoubleStream;

/** Repeated timings of one thing. */
final class Spread {
    private Spread() {}

    /** The least, the median and the most; only the value if there is one, and nothing if there is none. */
    static List<Figure> of(String name, DoubleStream seconds) {
        double[] sorted = seconds.sorted().toArray();
        int count = sorted.length;
        if (count == 0) {
            return List.of();
        }
        Figure median = Figure.seconds(name + ", median", (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
        return count == 1
                ? List.of(median)
                : List.of(
                        Figure.seconds(name + ", least", sorted[0]),
                        median,
                        Figure.seconds(name + ", most", sorted[count - 1]));
    }
}
