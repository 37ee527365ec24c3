package cuzk4j.server.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code /jobs}: those that match one search, unfinished ones first and otherwise the newest first. */
final class JobsJson {
    private static final int MOST_JOBS = 1000;
    private static final long QUARTER_HOUR_SECONDS = 900;
    private static final List<String> STATES =
            List.of("waiting", "running", "completed", "failed", "cancelled", "refused");

    /** A sector's or a miner's number; {@code f01000} is the miner only. */
    private static final Pattern NUMBER = Pattern.compile("([ft]0)?(\\d{1,20})");

    /** Lotus names a sector's files {@code s-t01000-42}. */
    private static final Pattern SECTOR_FILE = Pattern.compile("\\bs-([ft]0\\d+)-(\\d+)");

    private final List<String> words;
    private final Set<String> states;
    private final int limit;

    /**
     * @param search words that must all match
     * @param states a list with commas; empty for all
     */
    JobsJson(String search, String states, int limit) {
        this.words = Splitter.on(CharMatcher.whitespace())
                .omitEmptyStrings()
                .splitToList(
                        SECTOR_FILE.matcher(search.toLowerCase(Locale.ROOT)).replaceAll("$1 $2"));
        this.states = Set.copyOf(states.isEmpty() ? STATES : Splitter.on(',').splitToList(states));
        this.limit = Math.min(limit, MOST_JOBS);
        if (!STATES.containsAll(this.states)) {
            throw new IllegalArgumentException("state takes a list of these: " + String.join(",", STATES));
        }
    }

    ObjectNode of(List<Snapshot.JobStatus> inEngine, List<JobHistory.Entry> history) {
        List<Snapshot.JobStatus> unfinished = inEngine.stream()
                .filter(job -> states.contains(state(job)) && matches(job.jobId(), job.subject(), job.kind(), null))
                .sorted(Comparator.comparing((Snapshot.JobStatus job) -> !job.running())
                        .thenComparing(Snapshot.JobStatus::age))
                .toList();
        List<JobHistory.Entry> ended = history.stream()
                .filter(entry -> states.contains(entry.state()) && matches(entry.result()))
                .toList();
        ObjectNode root = JsonNodeFactory.instance.objectNode().put("matching", unfinished.size() + ended.size());
        ArrayNode jobs = root.putArray("jobs");
        unfinished.stream().limit(limit).forEach(job -> describe(jobs.addObject(), job));
        ended.stream().limit(limit - jobs.size()).forEach(entry -> describe(jobs.addObject(), entry));
        quarters(root.putArray("quarter_hours"), ended);
        return root;
    }

    private boolean matches(JobResult job) {
        return matches(job.jobId(), job.subject(), job.kind(), job.failure());
    }

    private boolean matches(String jobId, JobLabel subject, ProofKind kind, @Nullable Failure failure) {
        return words.stream().allMatch(word -> {
            Matcher number = NUMBER.matcher(word);
            BigInteger whole = number.matches() ? new BigInteger(number.group(2)) : null;
            if (whole == null || whole.bitLength() > Long.SIZE) {
                String text = String.join(
                        "\n",
                        jobId,
                        subject.requestId(),
                        kind.id(),
                        kind.cuzkName(),
                        failure == null ? "" : failure.message());
                return text.toLowerCase(Locale.ROOT).contains(word);
            }
            long value = whole.longValue();
            boolean sector = subject.sector().stream().anyMatch(own -> own == value)
                    || (failure != null && failure.damagedSectors().contains(value));
            return subject.miner() == value || word.equalsIgnoreCase(jobId) || (number.group(1) == null && sector);
        });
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
                .put("state", entry.state())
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

    /** How many of the matching jobs ended in each quarter of an hour, by state. */
    private static void quarters(ArrayNode out, List<JobHistory.Entry> ended) {
        Map<Long, Map<String, Long>> counts = ended.stream()
                .collect(Collectors.groupingBy(
                        entry -> entry.ended().getEpochSecond() / QUARTER_HOUR_SECONDS * QUARTER_HOUR_SECONDS,
                        TreeMap::new,
                        Collectors.groupingBy(JobHistory.Entry::state, Collectors.counting())));
        counts.forEach((start, byState) -> {
            ObjectNode quarter = out.addObject().put("unix_start", start);
            byState.forEach(quarter::put);
        });
    }
}
