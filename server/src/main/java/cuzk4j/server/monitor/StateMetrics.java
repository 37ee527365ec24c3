package cuzk4j.server.monitor;

import com.google.common.collect.Maps;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.server.config.Release;
import cuzk4j.server.log.StandardError;
import cuzk4j.server.upload.UploadStats;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The metrics that are read off one snapshot of the engine, and so agree with each other. */
final class StateMetrics {
    private StateMetrics() {}

    static MetricSnapshots of(Snapshot now, UploadStats uploads, long lostTraceEvents) {
        MetricSheet sheet = new MetricSheet();
        asCuzk(sheet, now);
        sheet.with("version", Release.version())
                .with("commit", Release.commit())
                .gauge("cuzk_build_info", "The release.", 1);
        sheet.gauge(
                "cuzk_ready", "1 while /health says 200.", now.health().state().proves());
        sheet.gauge(
                "cuzk_sealing_paused",
                "1 while an operator holds sealing back.",
                now.pause().holdsSealing());
        Map<String, Long> lost = Map.of("log", StandardError.lostLines(), "trace", lostTraceEvents);
        sheet.counters("cuzk_lost_lines_total", "Lines that a blocked sink did not take.", "sink", lost);
        sheet.gauge("cuzk_uploads_waiting", "Calls that wait for their turn to send a request.", uploads.waiting());
        sheet.gauge("cuzk_receiving_bytes", "Large requests being received or decoded.", uploads.receivingBytes());
        long critical = now.problems().stream().filter(Problem::critical).count();
        Map<String, Long> problems =
                Map.of("critical", critical, "warning", now.problems().size() - critical);
        sheet.gauges("cuzk_problems", "The problems that the status lists.", "severity", problems);
        circuits(sheet, now);
        now.kinds().forEach((kind, counts) -> jobs(sheet.with("proof_kind", Names.label(kind)), now, kind, counts));
        memory(sheet, now.memory());
        now.cards().forEach(card -> card(sheet.with("card", card.index()), card));
        now.keys()
                .forEach(key -> parameters(sheet.with("circuit", key.circuit()).with("card", key.card()), key));
        return sheet.build();
    }

    static long total(Snapshot now, ToLongFunction<Snapshot.Counts> count) {
        return now.kinds().values().stream().mapToLong(count).sum();
    }

    private static void asCuzk(MetricSheet sheet, Snapshot now) {
        sheet.counter(
                "cuzk_proofs_completed_total", "Jobs that ended with a proof.", total(now, Snapshot.Counts::completed));
        sheet.counter("cuzk_proofs_failed_total", "Jobs that failed.", total(now, Snapshot.Counts::failed));
        sheet.gauge("cuzk_uptime_seconds", "Time since the start.", Names.seconds(now.uptime()));
        sheet.gauge("cuzk_queue_depth", "Jobs that have not started.", total(now, Snapshot.Counts::pending));
        sheet.gauge("cuzk_running_jobs", "Jobs that have started.", total(now, Snapshot.Counts::running));
        long working = now.cards().stream()
                .filter(card -> card.state() != Snapshot.CardState.OUT)
                .count();
        sheet.gauge("cuzk_gpu_workers", "Cards in service.", working);
    }

    private static void circuits(MetricSheet sheet, Snapshot now) {
        for (Health.Capability each : now.health().capabilities()) {
            if (each.configured()) {
                sheet.with("circuit", each.circuit())
                        .gauge("cuzk_circuit_ready", "1 while the circuit's health check passes.", each.ready());
            }
        }
        for (CircuitId circuit : now.unavailable().keySet()) {
            sheet.with("circuit", circuit).gauge("cuzk_circuit_unavailable", "A circuit that cannot be served.", 1);
        }
        for (CircuitId circuit : now.passedOver().keySet()) {
            sheet.with("circuit", circuit)
                    .gauge(
                            "cuzk_prepared_key_passed_over",
                            "A circuit whose prepared key has something wrong with it.",
                            1);
        }
    }

    private static void jobs(MetricSheet sheet, Snapshot now, ProofKind kind, Snapshot.Counts counts) {
        Map<String, Integer> unfinished = Map.of("pending", counts.pending(), "running", counts.running());
        sheet.gauges("cuzk_unfinished_jobs", "Jobs in the engine.", "state", unfinished);
        Map<String, Long> outcomes = Map.of(
                "completed", counts.completed(),
                "failed", counts.failed(),
                "cancelled", counts.cancelled(),
                "refused", counts.refused(),
                "joined", counts.joined());
        sheet.counters("cuzk_requests_total", "Requests, by outcome.", "outcome", outcomes);
        sheet.counter("cuzk_retries_total", "Partitions that were made again.", counts.retries());
        double oldest = now.jobs().stream()
                .filter(job -> job.kind() == kind)
                .mapToDouble(job -> Names.seconds(job.age()))
                .max()
                .orElse(0);
        sheet.gauge("cuzk_oldest_job_age_seconds", "The age of the oldest unfinished job.", oldest);
    }

    private static void memory(MetricSheet sheet, Snapshot.Memory memory) {
        sheet.gauge("cuzk_memory_budget_bytes", "The host memory budget.", memory.budgetBytes());
        Map<String, Long> uses = Map.of(
                "reserved", memory.reservedBytes(),
                "queue", memory.queuedBytes(),
                "witnesses", memory.witnessBytes(),
                "parameters", memory.parameterBytes());
        sheet.gauges("cuzk_memory_used_bytes", "What is charged to the budget.", "use", uses);
    }

    private static void card(MetricSheet sheet, Snapshot.CardStatus card) {
        sheet.with("label", card.id().label())
                .with("pci_address", card.id().pciAddress())
                .with("uuid", card.id().uuid())
                .gauge(
                        "cuzk_card_info",
                        "Always 1. It gives the names of the card that other series know by its place.",
                        1);
        sheet.gauge("cuzk_card_up", "0 once the card is taken out.", card.state() != Snapshot.CardState.OUT);
        sheet.gauge(
                "cuzk_card_waiting_for_memory",
                "1 while work waits for memory that another process holds.",
                card.shortage() != null);
        sheet.counter("cuzk_card_faults_total", "Wrong answers and errors.", card.faults());
        Map<String, Double> stages = Maps.transformValues(card.stageNanos(), nanos -> Names.seconds(nanos));
        sheet.counters("cuzk_card_stage_seconds_total", "The card's own time, by stage.", "stage", stages);
        BackendInfo device = card.device();
        if (device != null) {
            sheet.counter("cuzk_card_busy_seconds_total", "Time spent computing.", Names.seconds(device.busyNanos()));
            Map<String, Long> parts =
                    Map.of("total", device.totalBytes(), "free", device.freeBytes(), "ours", device.reservedBytes());
            sheet.gauges("cuzk_card_memory_bytes", "The card's memory.", "part", parts);
        }
    }

    private static void parameters(MetricSheet sheet, Snapshot.KeyStatus key) {
        sheet.gauge("cuzk_parameters_loaded_ratio", "The progress of a load.", key.progress());
        sheet.gauge(
                "cuzk_parameters_prepared", "1 for the prepared form of a key, 0 for the plain one.", key.prepared());
        Footprint bytes = key.footprint();
        sheet.gauges(
                "cuzk_parameters_bytes",
                "Bases on the card, in the one copy on the host, or only in the file.",
                "place",
                Map.of("card", bytes.deviceBytes(), "host", bytes.hostBytes(), "file", bytes.fileBytes()));
    }
}
