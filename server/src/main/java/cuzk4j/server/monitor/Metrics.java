package cuzk4j.server.monitor;

import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Span;
import cuzk4j.filecoin.model.ProofKind;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The metrics that count events. No label holds a caller's text, so the number of series is fixed. */
final class Metrics implements EngineListener {
    private static final double[] SECONDS = {0.01, 0.03, 0.1, 0.3, 1, 2, 5, 10, 20, 60, 120, 300, 900, 1800};

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Histogram durations =
            histogram("cuzk_proof_duration_seconds", "From the arrival of a job to its proof.", "proof_kind");
    private final Histogram queueWaits =
            histogram("cuzk_queue_wait_seconds", "How long a completed job waited to start.", "proof_kind");
    private final Histogram stages = histogram(
            "cuzk_stage_duration_seconds", "One stage of a partition, or of a whole job.", "proof_kind", "stage");
    private final Counter failures =
            counter("cuzk_failures_total", "Failed jobs, by what is to blame.", "proof_kind", "cause");
    private final Counter damagedSectors =
            counter("cuzk_damaged_sectors_total", "Sectors whose vanilla PoSt was wrong, once for each job.");

    Metrics(MultiCollector state) {
        registry.register(state);
        // An alert on a rise misses the first event of a series that did not exist before.
        for (ProofKind kind : ProofKind.values()) {
            durations.initLabelValues(Names.label(kind));
            stages.initLabelValues(Names.label(kind), Names.of(Span.Stage.LOAD));
            queueWaits.initLabelValues(Names.label(kind));
            for (Failure.Cause cause : Failure.Cause.values()) {
                if (cause != Failure.Cause.CANCELLED && cause != Failure.Cause.OVERLOADED) {
                    failures.initLabelValues(Names.label(kind), Names.of(cause));
                }
            }
        }
    }

    String scrape() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, registry.scrape());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void spanEnded(Span span) {
        stages.labelValues(Names.label(span.kind()), Names.of(span.stage())).observe(Names.seconds(span.nanos()));
    }

    @Override
    public void jobEnded(JobResult result) {
        String kind = Names.label(result.kind());
        Failure failure = result.failure();
        if (failure == null) {
            durations.labelValues(kind).observe(Names.seconds(result.timings().total()));
            queueWaits.labelValues(kind).observe(Names.seconds(result.timings().queueWait()));
        } else if (result.outcome() == Outcome.FAILED) {
            failures.labelValues(kind, Names.of(failure.cause())).inc();
            damagedSectors.inc(failure.damagedSectors().size());
        }
    }

    private Histogram histogram(String name, String help, String... labels) {
        return Histogram.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .classicOnly()
                .classicUpperBounds(SECONDS)
                .withoutExemplars()
                .register(registry);
    }

    private Counter counter(String name, String help, String... labels) {
        return Counter.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .register(registry);
    }
}
