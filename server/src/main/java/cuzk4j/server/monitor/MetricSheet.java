package cuzk4j.server.monitor;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.LinkedHashMap;
import java.util.Map;

/** Collects one scrape's samples in any order. */
final class MetricSheet {
    private final Map<String, GaugeSnapshot.Builder> gauges;
    private final Map<String, CounterSnapshot.Builder> counters;
    private final Labels labels;

    MetricSheet() {
        this(new LinkedHashMap<>(), new LinkedHashMap<>(), Labels.EMPTY);
    }

    private MetricSheet(
            Map<String, GaugeSnapshot.Builder> gauges, Map<String, CounterSnapshot.Builder> counters, Labels labels) {
        this.gauges = gauges;
        this.counters = counters;
        this.labels = labels;
    }

    /** A view of the same sheet, whose samples get one more label. */
    MetricSheet with(String label, Object value) {
        return new MetricSheet(gauges, counters, labels.add(label, value.toString()));
    }

    void gauge(String name, String help, Number value) {
        gauges.computeIfAbsent(name, _ -> GaugeSnapshot.builder().name(name).help(help))
                .dataPoint(new GaugeDataPointSnapshot(value.doubleValue(), labels, null));
    }

    void gauge(String name, String help, boolean value) {
        gauge(name, help, value ? 1 : 0);
    }

    /** One sample for each value of a label. */
    void gauges(String name, String help, String label, Map<?, ? extends Number> samples) {
        samples.forEach((key, value) -> with(label, key).gauge(name, help, value));
    }

    void counter(String name, String help, Number value) {
        // The library adds the suffix back.
        String stem = name.replaceFirst("_total$", "");
        counters.computeIfAbsent(name, _ -> CounterSnapshot.builder().name(stem).help(help))
                .dataPoint(new CounterDataPointSnapshot(value.doubleValue(), labels, null, 0));
    }

    void counters(String name, String help, String label, Map<?, ? extends Number> samples) {
        samples.forEach((key, value) -> with(label, key).counter(name, help, value));
    }

    MetricSnapshots build() {
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
        counters.values().forEach(counter -> all.metricSnapshot(counter.build()));
        return all.build();
    }
}
