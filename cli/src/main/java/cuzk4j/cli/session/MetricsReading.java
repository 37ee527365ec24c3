package cuzk4j.cli.session;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One reading of a daemon's metrics. What a daemon does not report, as cuzk reports little, counts as zero. */
public final class MetricsReading {
    private static final Pattern SAMPLE =
            Pattern.compile("(?m)^(\\w+)(?:\\{(.*)})? (-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)$");
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");

    private record Sample(String name, Map<String, String> labels, double value) {}

    private final List<Sample> samples;

    private MetricsReading(List<Sample> samples) {
        this.samples = samples;
    }

    public static MetricsReading parse(String prometheusText) {
        return new MetricsReading(SAMPLE.matcher(prometheusText)
                .results()
                .map(line -> new Sample(
                        line.group(1), labels(String.valueOf(line.group(2))), Double.parseDouble(line.group(3))))
                .toList());
    }

    private static Map<String, String> labels(String text) {
        return LABEL.matcher(text)
                .results()
                .collect(toMap(label -> label.group(1), label -> label.group(2), (a, _) -> a));
    }

    /** Only the samples with this label. */
    public MetricsReading where(String label, String value) {
        return new MetricsReading(samples.stream()
                .filter(sample -> value.equals(sample.labels().get(label)))
                .toList());
    }

    public double sum(String name) {
        return samples.stream()
                .filter(sample -> sample.name().equals(name))
                .mapToDouble(Sample::value)
                .sum();
    }

    /** The sum for each value of a label, in alphabetical order. */
    public Map<String, Double> sumsBy(String name, String label) {
        return samples.stream()
                .filter(sample -> sample.name().equals(name))
                .collect(groupingBy(
                        sample -> sample.labels().getOrDefault(label, ""), TreeMap::new, summingDouble(Sample::value)));
    }

    /** The bytes of a circuit's bases on all cards together. */
    public long residentBytes(String circuit) {
        return (long) where("circuit", circuit).where("place", "card").sum("cuzk_parameters_bytes");
    }

    /** The bytes of a circuit's bases in the one host copy that the cards share. */
    public long streamedBytes(String circuit) {
        return where("circuit", circuit)
                .where("place", "host")
                .sumsBy("cuzk_parameters_bytes", "card")
                .values()
                .stream()
                .mapToLong(Double::longValue)
                .max()
                .orElse(0);
    }
}
