package cuzk4j.server.monitor;

import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.server.config.Release;
import cuzk4j.server.log.StandardError;
import cuzk4j.server.upload.UploadStats;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The metrics that are read off one snapshot of the engine, and so agree with each other. */
final class StateMetrics implements MultiCollector {
    private final Supplier<Snapshot> snapshots;
    private final UploadStats uploads;
    private final LongSupplier lostTraceEvents;

    StateMetrics(Supplier<Snapshot> snapshots, UploadStats uploads, LongSupplier lostTraceEvents) {
        this.snapshots = snapshots;
        this.uploads = uploads;
        this.lostTraceEvents = lostTraceEvents;
    }

    @Override
    public MetricSnapshots collect() {
        Snapshot now = snapshots.get();
        MetricSheet sheet = new MetricSheet();
        asCuzk(sheet, now);
        sheet.gauge("cuzk_build_info", "The release.", 1, "version", Release.version(), "commit", Release.commit());
        sheet.gauge(
                "cuzk_ready", "1 while /health says 200.", now.health().state().proves() ? 1 : 0);
        sheet.gauge(
                "cuzk_sealing_paused",
                "1 while an operator holds sealing back.",
                now.pause().holdsSealing() ? 1 : 0);
        Map.of("log", StandardError.lostLines(), "trace", lostTraceEvents.getAsLong())
                .forEach((sink, lines) -> sheet.counter(
                        "cuzk_lost_lines_total",
                        "Lines that a blocked sink did not take.",
                        (double) lines,
                        "sink",
                        sink));
        sheet.gauge("cuzk_uploads_waiting", "Calls that wait for their turn to send a request.", uploads.waiting());
        sheet.gauge(
                "cuzk_receiving_bytes", "Large requests being received or decoded.", (double) uploads.receivingBytes());
        for (Health.Capability each : now.health().capabilities()) {
            if (each.configured()) {
                sheet.gauge(
                        "cuzk_circuit_ready",
                        "1 while the circuit's health check passes.",
                        each.ready() ? 1 : 0,
                        "circuit",
                        each.circuit().toString());
            }
        }
        long critical = now.problems().stream().filter(Problem::critical).count();
        Map.of("critical", critical, "warning", now.problems().size() - critical)
                .forEach((severity, count) -> sheet.gauge(
                        "cuzk_problems", "The problems that the status lists.", (double) count, "severity", severity));
        now.kinds().forEach((kind, counts) -> jobs(sheet, now, kind, counts));
        memory(sheet, now.memory());
        now.cards().forEach(card -> card(sheet, card));
        now.keys().forEach(key -> parameters(sheet, key));
        now.unavailable()
                .keySet()
                .forEach(circuit -> sheet.gauge(
                        "cuzk_circuit_unavailable",
                        "A circuit that cannot be served.",
                        1,
                        "circuit",
                        circuit.toString()));
        now.passedOver()
                .keySet()
                .forEach(circuit -> sheet.gauge(
                        "cuzk_prepared_key_passed_over",
                        "A circuit whose prepared key has something wrong with it.",
                        1,
                        "circuit",
                        circuit.toString()));
        return sheet.build();
    }

    static long total(Snapshot now, ToLongFunction<Snapshot.Counts> count) {
        return now.kinds().values().stream().mapToLong(count).sum();
    }

    private static void asCuzk(MetricSheet sheet, Snapshot now) {
        sheet.counter("cuzk_proofs_completed_total", "Jobs that ended with a proof.", (double)
                total(now, Snapshot.Counts::completed));
        sheet.counter("cuzk_proofs_failed_total", "Jobs that failed.", (double) total(now, Snapshot.Counts::failed));
        sheet.gauge("cuzk_uptime_seconds", "Time since the start.", Names.seconds(now.uptime()));
        sheet.gauge("cuzk_queue_depth", "Jobs that have not started.", (double) total(now, Snapshot.Counts::pending));
        sheet.gauge("cuzk_running_jobs", "Jobs that have started.", (double) total(now, Snapshot.Counts::running));
        long working = now.cards().stream()
                .filter(card -> card.state() != Snapshot.CardState.OUT)
                .count();
        sheet.gauge("cuzk_gpu_workers", "Cards in service.", (double) working);
    }

    private static void jobs(MetricSheet sheet, Snapshot now, ProofKind kind, Snapshot.Counts counts) {
        String label = Names.label(kind);
        Map.of("pending", counts.pending(), "running", counts.running())
                .forEach((state, count) -> sheet.gauge(
                        "cuzk_unfinished_jobs", "Jobs in the engine.", count, "proof_kind", label, "state", state));
        Map.of(
                        "completed", counts.completed(),
                        "failed", counts.failed(),
                        "cancelled", counts.cancelled(),
                        "refused", counts.refused(),
                        "joined", counts.joined())
                .forEach((outcome, count) -> sheet.counter(
                        "cuzk_requests_total",
                        "Requests, by outcome.",
                        (double) count,
                        "proof_kind",
                        label,
                        "outcome",
                        outcome));
        sheet.counter(
                "cuzk_retries_total",
                "Partitions that were made again.",
                (double) counts.retries(),
                "proof_kind",
                label);
        double oldest = now.jobs().stream()
                .filter(job -> job.kind() == kind)
                .mapToDouble(job -> Names.seconds(job.age()))
                .max()
                .orElse(0);
        sheet.gauge(
                "cuzk_oldest_job_age_seconds", "The age of the oldest unfinished job.", oldest, "proof_kind", label);
    }

    private static void memory(MetricSheet sheet, Snapshot.Memory memory) {
        sheet.gauge("cuzk_memory_budget_bytes", "The host memory budget.", (double) memory.budgetBytes());
        Map.of(
                        "reserved", memory.reservedBytes(),
                        "queue", memory.queuedBytes(),
                        "witnesses", memory.witnessBytes(),
                        "parameters", memory.parameterBytes())
                .forEach((use, bytes) -> sheet.gauge(
                        "cuzk_memory_used_bytes", "What is charged to the budget.", (double) bytes, "use", use));
    }

    private static void card(MetricSheet sheet, Snapshot.CardStatus card) {
        String index = Integer.toString(card.index());
        sheet.gauge(
                "cuzk_card_info",
                "Always 1. It gives the names of the card that other series know by its place.",
                1,
                "card",
                index,
                "label",
                card.id().label(),
                "pci_address",
                card.id().pciAddress(),
                "uuid",
                card.id().uuid());
        sheet.gauge(
                "cuzk_card_up",
                "0 once the card is taken out.",
                card.state() == Snapshot.CardState.OUT ? 0 : 1,
                "card",
                index);
        sheet.gauge(
                "cuzk_card_waiting_for_memory",
                "1 while work waits for memory that another process holds.",
                card.shortage() == null ? 0 : 1,
                "card",
                index);
        sheet.counter("cuzk_card_faults_total", "Wrong answers and errors.", (double) card.faults(), "card", index);
        card.stageNanos()
                .forEach((stage, nanos) -> sheet.counter(
                        "cuzk_card_stage_seconds_total",
                        "The card's own time, by stage.",
                        Names.seconds(nanos),
                        "card",
                        index,
                        "stage",
                        stage));
        BackendInfo device = card.device();
        if (device != null) {
            sheet.counter(
                    "cuzk_card_busy_seconds_total",
                    "Time spent computing.",
                    Names.seconds(device.busyNanos()),
                    "card",
                    index);
            Map.of("total", device.totalBytes(), "free", device.freeBytes(), "ours", device.reservedBytes())
                    .forEach((part, bytes) -> sheet.gauge(
                            "cuzk_card_memory_bytes",
                            "The card's memory.",
                            (double) bytes,
                            "card",
                            index,
                            "part",
                            part));
        }
    }

    private static void parameters(MetricSheet sheet, Snapshot.KeyStatus key) {
        String circuit = key.circuit().toString();
        String card = Integer.toString(key.card());
        sheet.gauge(
                "cuzk_parameters_loaded_ratio",
                "The progress of a load.",
                key.loaded() ? 1 : key.progress(),
                "circuit",
                circuit,
                "card",
                card);
        sheet.gauge(
                "cuzk_parameters_prepared",
                "1 for the prepared form of a key, 0 for the plain one.",
                key.prepared() ? 1 : 0,
                "circuit",
                circuit,
                "card",
                card);
        Footprint homes = key.footprint();
        Map.of("card", homes.deviceBytes(), "host", homes.hostBytes(), "file", homes.fileBytes())
                .forEach((place, bytes) -> sheet.gauge(
                        "cuzk_parameters_bytes",
                        "Bases on the card, in the one copy on the host, or only in the file.",
                        (double) bytes,
                        "circuit",
                        circuit,
                        "card",
                        card,
                        "place",
                        place));
    }
}
