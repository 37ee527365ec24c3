package cuzk4j.server.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import cuzk4j.engine.history.JobHistory;
import cuzk4j.engine.history.ListedJob;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Snapshot.KeyStatus;
import cuzk4j.engine.model.Snapshot.PartitionState;
import cuzk4j.engine.model.Snapshot.PartitionStatus;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.server.config.Release;
import cuzk4j.server.log.StandardError;
import cuzk4j.server.upload.UploadStats;
import cuzk4j.server.wire.LoadedCircuit;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code /status}: every key that cuzk has, with its meaning, and ours beside them. */
final class StatusJson {
    /** How long cuzk lists a job after its end. */
    private static final Duration LINGER = Duration.ofSeconds(30);

    private final int threads;
    private final UploadStats uploads;
    private final JobHistory history;

    StatusJson(int threads, UploadStats uploads, JobHistory history) {
        this.threads = threads;
        this.uploads = uploads;
        this.history = history;
    }

    ObjectNode of(Snapshot now) {
        ObjectNode root = JsonNodeFactory.instance.objectNode();
        root.put("uptime_secs", Names.seconds(now.uptime())).put("phase", Names.of(now.phase()));
        root.put("version", Release.version())
                .put("commit", Release.commit())
                .put("health", Names.of(now.health().state()))
                .put("pause", Names.of(now.pause()))
                .put("sectors_per_day", now.sealed().sectors())
                .put("sectors_counted_secs", Names.seconds(now.sealed().within()))
                .put("lost_log_lines", StandardError.lostLines());
        ArrayNode problems = root.putArray("problems");
        now.problems().forEach(problem -> problem(problems.addObject(), problem));
        ArrayNode capabilities = root.putArray("capabilities");
        for (Health.Capability each : now.health().capabilities()) {
            capabilities
                    .addObject()
                    .put("circuit", each.circuit().toString())
                    .put("configured", each.configured())
                    .put("ready", each.ready())
                    .put("state", Names.of(each.state()))
                    .put("reason", each.reason());
        }
        memory(root.putObject("memory"), now.memory());
        root.putObject("synthesis").put("max_concurrent", threads).put("active", count(now, PartitionState.WITNESS));
        pipelines(root.putArray("pipelines"), now);
        ArrayNode workers = root.putArray("gpu_workers");
        now.cards().forEach(card -> worker(workers.addObject(), card));
        allocations(root.putObject("allocations"), now);
        counters(root.putObject("counters"), now);
        root.putObject("buffers")
                .put("synth_in_flight", count(now, PartitionState.WITNESS))
                .put("provers_in_flight", count(now, PartitionState.WAITING) + count(now, PartitionState.CARD))
                .put("aux_in_flight", 0)
                .put("shells_in_flight", 0)
                .put("pending_handles", count(now, PartitionState.VERIFYING));
        root.putObject("uploads").put("waiting", uploads.waiting()).put("receiving_bytes", uploads.receivingBytes());
        queues(root.putArray("queues"), now);
        ArrayNode failures = root.putArray("failures");
        history.failures().forEach(ended -> failure(failures.addObject(), ended));
        ObjectNode unavailable = root.putObject("unavailable");
        now.unavailable().forEach((circuit, reason) -> unavailable.put(circuit.toString(), reason));
        ObjectNode passedOver = root.putObject("prepared_passed_over");
        now.passedOver().forEach((circuit, reason) -> passedOver.put(circuit.toString(), reason));
        return root;
    }

    private static void problem(ObjectNode out, Problem problem) {
        Instant since = Objects.requireNonNull(problem.since());
        out.put("critical", problem.critical())
                .put("title", problem.title())
                .put("reason", problem.reason())
                .put("remedy", problem.remedy())
                .put("since", since.truncatedTo(ChronoUnit.SECONDS).toString())
                .put("miner", problem.miner() == 0 ? null : Long.toUnsignedString(problem.miner()));
        ArrayNode sectors = out.putArray("damaged_sectors");
        problem.damagedSectors().forEach(sector -> sectors.add(Long.toUnsignedString(sector)));
    }

    private static long count(Snapshot now, PartitionState state) {
        return now.jobs().stream()
                .mapToLong(job -> count(job.partitions(), state))
                .sum();
    }

    private static long count(List<PartitionStatus> partitions, PartitionState state) {
        return partitions.stream()
                .filter(partition -> partition.state() == state)
                .count();
    }

    private static void memory(ObjectNode out, Snapshot.Memory memory) {
        out.put("total_bytes", memory.budgetBytes())
                .put("budget_origin", memory.budgetSource())
                .put("used_bytes", memory.usedBytes())
                .put("available_bytes", Math.max(0, memory.budgetBytes() - memory.usedBytes()))
                .put("reserved_bytes", memory.reservedBytes())
                .put("queued_bytes", memory.queuedBytes())
                .put("witness_bytes", memory.witnessBytes())
                .put("parameter_bytes", memory.parameterBytes());
    }

    private void pipelines(ArrayNode out, Snapshot now) {
        for (Snapshot.JobStatus job : now.jobs()) {
            pipeline(out.addObject(), job.jobId(), job.kind(), job.age(), job.partitions(), false)
                    .put("state", job.running() ? "running" : "pending");
        }
        for (ListedJob.Ended ended : history.latest()) {
            if (ended.ago().compareTo(LINGER) <= 0) {
                JobResult result = ended.result();
                Duration age = ended.ago().plus(result.timings().total());
                boolean failed = result.failure() != null;
                pipeline(out.addObject(), result.jobId(), result.kind(), age, result.partitions(), failed)
                        .put("state", Names.of(result.outcome()));
            }
        }
    }

    private static ObjectNode pipeline(
            ObjectNode out, String id, ProofKind kind, Duration age, List<PartitionStatus> partitions, boolean failed) {
        out.put("job_id", id)
                .put("proof_kind", kind.cuzkName())
                .put("started_secs_ago", Names.seconds(age))
                .put("total_partitions", partitions.size())
                .put("partitions_done", count(partitions, PartitionState.DONE));
        ArrayNode list = out.putArray("partitions");
        for (PartitionStatus partition : partitions) {
            list.addObject()
                    .put("index", partition.index())
                    .put(
                            "state",
                            failed && partition.state() != PartitionState.DONE ? "failed" : asCuzk(partition.state()))
                    .put("synth_ms", millisIfAny(partition.witnessNanos()))
                    .put("gpu_ms", millisIfAny(partition.cardNanos()));
        }
        return out;
    }

    private static String asCuzk(PartitionState state) {
        return switch (state) {
            case PENDING -> "pending";
            case WITNESS -> "synthesizing";
            case WAITING -> "synth_done";
            case CARD, VERIFYING -> "gpu";
            case DONE -> "done";
        };
    }

    private static @Nullable Long millisIfAny(long nanos) {
        return nanos == 0 ? null : nanos / 1_000_000;
    }

    private static void worker(ObjectNode out, Snapshot.CardStatus card) {
        BackendInfo device = card.device();
        Snapshot.Current current = card.current();
        out.put("worker_id", card.index())
                .put("gpu_ordinal", card.id().ordinal())
                .put("label", card.id().label())
                .put("pci_address", card.id().pciAddress())
                .put("uuid", card.id().uuid())
                .put("state", current == null ? "idle" : "proving")
                .put("card_state", Names.of(card.state()))
                .put("problem", card.problem())
                .put("waiting_for_memory", card.shortage())
                .put("faults", card.faults());
        ObjectNode stages = out.putObject("stage_secs");
        card.stageNanos().forEach((stage, nanos) -> stages.put(stage, Names.seconds(nanos)));
        if (current == null) {
            out.putNull("current_job").putNull("current_partition").putNull("busy_secs");
        } else {
            out.put("current_job", current.jobId())
                    .put("current_partition", current.partition())
                    .put("busy_secs", Names.seconds(current.elapsed()));
        }
        if (device != null) {
            out.put("name", device.name())
                    .put("total_busy_secs", Names.seconds(device.busyNanos()))
                    .put("total_bytes", device.totalBytes())
                    .put("free_bytes", device.freeBytes())
                    .put("reserved_bytes", device.reservedBytes());
        }
    }

    private static void allocations(ObjectNode out, Snapshot now) {
        ArrayNode srs = out.putArray("srs");
        for (LoadedCircuit circuit : LoadedCircuit.all(now)) {
            List<KeyStatus> keys = circuit.keys();
            Duration idle = Collections.min(Lists.transform(keys, KeyStatus::idle));
            srs.addObject()
                    .put("circuit_id", circuit.id().toString())
                    .put("bytes", circuit.bytes())
                    .put("last_used_secs_ago", Names.seconds(idle))
                    .put("evictable", keys.stream().allMatch(KeyStatus::evictable))
                    .put("card_bytes", circuit.cardBytes())
                    .put("host_bytes", circuit.hostBytes())
                    .put("file_bytes", circuit.fileBytes())
                    .put("key_form", keys.stream().allMatch(KeyStatus::prepared) ? "prepared" : "plain")
                    .put("progress", Collections.min(Lists.transform(keys, KeyStatus::progress)));
        }
        // Compiled circuits take megabytes here, and are part of the reserved memory.
        out.putArray("pce");
    }

    private static void counters(ObjectNode out, Snapshot now) {
        out.put("total_completed", StateMetrics.total(now, Snapshot.Counts::completed))
                .put("total_failed", StateMetrics.total(now, Snapshot.Counts::failed))
                .put("total_cancelled", StateMetrics.total(now, Snapshot.Counts::cancelled))
                .put("total_refused", StateMetrics.total(now, Snapshot.Counts::refused))
                .put("queue_depth", StateMetrics.total(now, Snapshot.Counts::pending));
        ObjectNode completed = out.putObject("completed_by_kind");
        ObjectNode failed = out.putObject("failed_by_kind");
        now.kinds().forEach((kind, counts) -> {
            completed.put(kind.cuzkName(), counts.completed());
            failed.put(kind.cuzkName(), counts.failed());
        });
    }

    private static void queues(ArrayNode out, Snapshot now) {
        now.kinds()
                .forEach((kind, counts) -> out.addObject()
                        .put("proof_kind", kind.cuzkName())
                        .put("pending", counts.pending())
                        .put("running", counts.running())
                        .put("completed", counts.completed())
                        .put("failed", counts.failed())
                        .put("cancelled", counts.cancelled())
                        .put("refused", counts.refused())
                        .put("retries", counts.retries()));
    }

    private static void failure(ObjectNode out, ListedJob.Ended ended) {
        Failure failure = Objects.requireNonNull(ended.result().failure());
        out.put("job_id", ended.result().jobId())
                .put("proof_kind", ended.result().kind().cuzkName())
                .put("secs_ago", Names.seconds(ended.ago()))
                .put("cause", Names.of(failure.cause()))
                .put("message", failure.message());
        ArrayNode sectors = out.putArray("damaged_sectors");
        failure.damagedSectors().forEach(sectors::add);
    }
}
