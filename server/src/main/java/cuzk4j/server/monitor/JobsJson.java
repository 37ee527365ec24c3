package cuzk4j.server.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk.control.v1.JobTimes;
import cuzk4j.engine.history.ListedJob;
import cuzk4j.engine.history.SearchResult;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.server.wire.JobReports;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;

/** The JSON of {@code /jobs}: those that match one search, the unfinished in their turn and then the newest first. */
final class JobsJson {
    private JobsJson() {}

    static ObjectNode of(SearchResult found, int limit) {
        ObjectNode root = JsonNodeFactory.instance
                .objectNode()
                .put("matching", found.unfinished().size() + found.endedCount())
                .put("incomplete", found.incomplete().orElse(null));
        ArrayNode jobs = root.putArray("jobs");
        found.unfinished().stream()
                .sorted(Comparator.comparing(
                                (ListedJob.Unfinished job) -> !job.status().running())
                        .thenComparingInt(job -> job.status().place()))
                .limit(limit)
                .forEach(job -> describe(jobs.addObject(), job));
        found.ended().stream().limit((long) limit - jobs.size()).forEach(job -> describe(jobs.addObject(), job));
        ArrayNode chart = root.putArray("quarter_hours");
        found.quarterHours().forEach((start, counts) -> {
            ObjectNode quarter = chart.addObject().put("unix_start", start.getEpochSecond());
            counts.forEach((outcome, count) -> quarter.put(Names.of(outcome), count));
        });
        ArrayNode summary = root.putArray("summary");
        found.summary()
                .forEach(total -> summary.addObject()
                        .put("miner", Long.toUnsignedString(total.miner()))
                        .put("proof_kind", total.kind().cuzkName())
                        .put("jobs", total.jobs())
                        .put("completed", total.completed())
                        .put("failed", total.failed())
                        .put("card_secs", Names.seconds(total.card())));
        return root;
    }

    private static void describe(ObjectNode out, ListedJob.Unfinished listed) {
        Snapshot.JobStatus job = listed.status();
        Duration expectedIn = job.expectedIn();
        identify(out, listed)
                .put("place", job.place())
                .put("priority", Names.of(job.priority()))
                .put("waiting_for", job.waitingFor() == Snapshot.Wait.NOTHING ? null : Names.of(job.waitingFor()))
                .put("progress", job.progress())
                .put("secs", Names.seconds(job.age()))
                .put("expected_in_secs", expectedIn == null ? null : Double.valueOf(Names.seconds(expectedIn)));
    }

    private static void describe(ObjectNode out, ListedJob.Ended listed) {
        JobResult job = listed.result();
        JobResult.Timings times = job.timings();
        identify(out, listed)
                .put("ended", listed.ended().toString())
                .put("secs", Names.seconds(times.total()))
                .put("queued_secs", Names.seconds(times.queueWait()))
                .put("retries", job.retries());
        if (job.outcome() != Outcome.INTERRUPTED) {
            ObjectNode stages = out.putObject("times");
            JobTimes seconds = JobReports.times(times);
            JobTimes.getDescriptor()
                    .getFields()
                    .forEach(stage -> stages.put(stage.getName(), (Double) seconds.getField(stage)));
        }
        Failure failure = job.failure();
        if (failure != null) {
            out.put("cause", Names.of(failure.cause())).put("message", failure.message());
            ArrayNode sectors = out.putArray("damaged_sectors");
            failure.damagedSectors().forEach(sector -> sectors.add(Long.toUnsignedString(sector)));
        }
    }

    /** Numbers of 64 bits are strings, which JavaScript does not round. */
    private static ObjectNode identify(ObjectNode out, ListedJob job) {
        JobLabel subject = job.subject();
        out.put("serial", job.serial())
                .put("job_id", job.ids().getFirst())
                .put("request_id", subject.requestId())
                .put("proof_kind", job.kind().cuzkName())
                .put("circuit", Objects.toString(job.circuit(), null))
                .put("miner", Long.toUnsignedString(subject.miner()))
                .put("state", job.state())
                .put("arrived", job.arrived().toString());
        subject.sector().ifPresent(sector -> out.put("sector", Long.toUnsignedString(sector)));
        subject.postPartition().ifPresent(partition -> out.put("partition", Integer.toUnsignedLong(partition)));
        job.ids().forEach(out.putArray("ids")::add);
        job.remarks().forEach(out.putArray("remarks")::add);
        return out;
    }
}
