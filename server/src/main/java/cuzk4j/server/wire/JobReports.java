package cuzk4j.server.wire;

import static cuzk4j.server.wire.Messages.seconds;

import com.google.common.primitives.Ints;
import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk.control.v1.JobTimes;
import cuzk.control.v1.ListJobsRequest;
import cuzk4j.engine.history.JobQuery;
import cuzk4j.engine.history.ListedJob;
import cuzk4j.engine.history.SearchResult;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The engine's jobs, as the control service lists them. */
public final class JobReports {
    /** How many ended jobs a list has by default. */
    private static final int LISTED = 256;

    private JobReports() {}

    /** Throws an {@link IllegalArgumentException} for a search that is past its limits. */
    public static SearchResult.Request request(ListJobsRequest call) {
        JobQuery query = JobQuery.parse(call.getSearch())
                .inStates(call.getStatesList().stream()
                        .map(state -> state.name().toLowerCase(Locale.ROOT))
                        .toList());
        query = call.hasMinerId() ? query.orMiner(call.getMinerId()) : query;
        query = call.hasSectorNumber() ? query.orSector(call.getSectorNumber()) : query;
        if (call.hasSinceSeconds()) {
            query = query.endedSince(Instant.now().minusMillis((long) (1000 * Math.max(0, call.getSinceSeconds()))));
        }
        int limit = call.getLimit() == 0 ? LISTED : Ints.saturatedCast(Integer.toUnsignedLong(call.getLimit()));
        return new SearchResult.Request(query, limit, call.getSummary());
    }

    /** Of the last failures that match, those that are too old for the list follow it. */
    public static JobList.Builder of(SearchResult found, List<ListedJob.Ended> failures) {
        JobList.Builder list = JobList.newBuilder()
                .setEnded(found.endedCount())
                .setIncomplete(found.incomplete().orElse(""));
        found.unfinished().forEach(job -> list.addUnfinished(unfinished(job)));
        List<ListedJob.Ended> latest = found.ended();
        latest.forEach(job -> list.addRecent(ended(job)));
        failures.stream()
                .filter(job -> !latest.isEmpty()
                        && job.ended().isBefore(latest.getLast().ended()))
                .forEach(job -> list.addRecent(ended(job)));
        found.summary()
                .forEach(total -> list.addSummaryBuilder()
                        .setMinerId(total.miner())
                        .setKind(Messages.onWire(total.kind()))
                        .setJobs(total.jobs())
                        .setCompleted(total.completed())
                        .setFailed(total.failed())
                        .setCardSeconds(seconds(total.card())));
        return list;
    }

    private static JobReport unfinished(ListedJob.Unfinished listed) {
        Snapshot.JobStatus job = listed.status();
        JobReport.Builder report = common(listed, job.partitions())
                .setPriority(cuzk.v1.Priority.valueOf(job.priority().name()))
                .setState(job.running() ? JobReport.State.RUNNING : JobReport.State.WAITING)
                .setWaitingFor(JobReport.Wait.valueOf(job.waitingFor().name()))
                .setWaitingReason(listed.obstacle())
                .setProgress(job.progress())
                .setAgeSeconds(seconds(job.age()));
        if (job.expectedIn() != null) {
            report.setRemainingSeconds(seconds(job.expectedIn()));
        }
        return report.build();
    }

    static JobReport ended(ListedJob.Ended job) {
        JobResult result = job.result();
        JobReport.Builder report = common(job, result.partitions())
                .setState(JobReport.State.valueOf(result.outcome().name()))
                .setAgeSeconds(seconds(result.timings().total().plus(job.ago())))
                .setEndedSecondsAgo(seconds(job.ago()))
                .setRetries(result.retries())
                .setTimes(times(result.timings()));
        Failure failure = result.failure();
        if (failure == null) {
            return report.setProgress(1).build();
        }
        return report.setProgress((double) report.getPartitionsDone() / Math.max(1, report.getPartitions()))
                .setCause(Causes.of(failure.cause()))
                .setFailure(failure.message())
                .addAllDamagedSectors(failure.damagedSectors())
                .build();
    }

    private static JobReport.Builder common(ListedJob job, List<Snapshot.PartitionStatus> partitions) {
        JobLabel subject = job.subject();
        JobReport.Builder report = JobReport.newBuilder()
                .setSerial(job.serial())
                .setJobId(job.ids().getFirst())
                .addAllJoinedIds(job.ids().subList(1, job.ids().size()))
                .setRequestId(subject.requestId())
                .setKind(Messages.onWire(job.kind()))
                .setCircuit(Objects.toString(job.circuit(), ""))
                .setMinerId(subject.miner())
                .setPartitions(partitions.size())
                .setPartitionsDone((int) partitions.stream()
                        .filter(partition -> partition.state() == Snapshot.PartitionState.DONE)
                        .count());
        subject.sector().ifPresent(report::setSectorNumber);
        subject.postPartition().ifPresent(report::setPostPartition);
        return report;
    }

    public static JobTimes times(JobResult.Timings timings) {
        return JobTimes.newBuilder()
                .setTotal(seconds(timings.total()))
                .setQueueWait(seconds(timings.queueWait()))
                .setDecode(seconds(timings.decode()))
                .setLoad(seconds(timings.load()))
                .setWitness(seconds(timings.witness()))
                .setCard(seconds(timings.card()))
                .setVerify(seconds(timings.verify()))
                .build();
    }
}
