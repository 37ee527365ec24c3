package cuzk4j.server.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import cuzk4j.engine.history.JobHistory;
import cuzk4j.engine.history.JobQuery;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.server.wire.JobReports;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code /jobs}: those that match one search, unfinished ones first and otherwise the newest first. */
final class JobsJson {
    private static final Duration QUARTER_HOUR = Duration.ofMinutes(15);
    private static final List<String> STATES =
            List.of("waiting", "running", "completed", "failed", "cancelled", "refused");

    private final JobQuery query;
    private final Set<String> states;
    private final int limit;

    /**
     * @param search words that must all match
     * @param states a list with commas; empty for all
     */
    JobsJson(String search, String states, int limit) {
        this.states = Set.copyOf(states.isEmpty() ? STATES : Splitter.on(',').splitToList(states));
        this.limit = Math.min(limit, JobReports.MOST_LISTED);
        query = JobQuery.ALL
                .withText(search)
                .withOutcomes(Stream.of(Outcome.values())
                        .filter(outcome -> this.states.contains(Names.of(outcome)))
                        .collect(Collectors.toSet()));
        if (!STATES.containsAll(this.states)) {
            throw new IllegalArgumentException("state takes a list of these: " + String.join(",", STATES));
        }
    }

    ObjectNode of(List<Snapshot.JobStatus> inEngine, JobHistory history) {
        List<Snapshot.JobStatus> unfinished = inEngine.stream()
                .filter(job -> states.contains(state(job)) && query.matches(job))
                .sorted(Comparator.comparing((Snapshot.JobStatus job) -> !job.running())
                        .thenComparing(Snapshot.JobStatus::age))
                .toList();
        ObjectNode root =
                JsonNodeFactory.instance.objectNode().put("matching", unfinished.size() + history.count(query));
        ArrayNode jobs = root.putArray("jobs");
        unfinished.stream().limit(limit).forEach(job -> describe(jobs.addObject(), job));
        history.find(query, limit - jobs.size()).forEach(entry -> describe(jobs.addObject(), entry));
        ArrayNode chart = root.putArray("quarter_hours");
        history.count(query, QUARTER_HOUR).forEach((start, counts) -> {
            ObjectNode quarter = chart.addObject().put("unix_start", start.getEpochSecond());
            counts.forEach((outcome, count) -> quarter.put(Names.of(outcome), count));
        });
        return root;
    }

    private static String state(Snapshot.JobStatus job) {
        return job.running() ? "running" : "waiting";
    }

    private static void describe(ObjectNode out, Snapshot.JobStatus job) {
        Duration expectedIn = job.expectedIn();
        identify(out, job.jobId(), job.subject(), job.kind(), job.circuit())
                .put("state", state(job))
                .put("waiting_for", job.waitingFor() == Snapshot.Wait.NOTHING ? null : Names.of(job.waitingFor()))
                .put("progress", job.progress())
                .put("secs", Names.seconds(job.age()))
                .put("expected_in_secs", expectedIn == null ? null : Double.valueOf(Names.seconds(expectedIn)));
    }

    private static void describe(ObjectNode out, JobHistory.Entry entry) {
        JobResult job = entry.result();
        identify(out, job.jobId(), job.subject(), job.kind(), job.circuit())
                .put("state", Names.of(job.outcome()))
                .put("serial", entry.serial())
                .put("ended", entry.ended().toString())
                .put("secs", Names.seconds(job.timings().total()))
                .put("queued_secs", Names.seconds(job.timings().queueWait()))
                .put("retries", job.retries());
        Failure failure = job.failure();
        if (failure != null) {
            out.put("cause", Names.of(failure.cause())).put("message", failure.message());
            ArrayNode sectors = out.putArray("damaged_sectors");
            failure.damagedSectors().forEach(sector -> sectors.add(Long.toUnsignedString(sector)));
        }
    }

    /** Numbers of 64 bits are strings, which JavaScript does not round. */
    private static ObjectNode identify(
            ObjectNode out, String jobId, JobLabel subject, ProofKind kind, @Nullable CircuitId circuit) {
        out.put("job_id", jobId)
                .put("request_id", subject.requestId())
                .put("proof_kind", kind.cuzkName())
                .put("circuit", Objects.toString(circuit, null))
                .put("miner", Long.toUnsignedString(subject.miner()));
        subject.sector().ifPresent(sector -> out.put("sector", Long.toUnsignedString(sector)));
        subject.postPartition().ifPresent(partition -> out.put("partition", Integer.toUnsignedLong(partition)));
        return out;
    }
}
