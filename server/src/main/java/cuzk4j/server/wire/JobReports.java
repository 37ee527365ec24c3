package cuzk4j.server.wire;

import static cuzk4j.server.wire.Messages.seconds;

import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk.control.v1.JobTimes;
import cuzk.control.v1.ListJobsRequest;
import cuzk4j.engine.history.JobHistory;
import cuzk4j.engine.history.JobQuery;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The engine's jobs, as the control service lists them. */
public final class JobReports {
    /** How many ended jobs a list has by default. */
    public static final int LISTED = 256;

    /** The most that one answer holds, whatever is asked for. */
    public static final int MOST_LISTED = 1000;

    private JobReports() {}

    public static JobList.Builder of(ListJobsRequest request, Snapshot now, JobHistory history) {
        JobQuery query = JobQuery.of(
                request.hasMinerId() ? OptionalLong.of(request.getMinerId()) : OptionalLong.empty(),
                request.hasSectorNumber() ? OptionalLong.of(request.getSectorNumber()) : OptionalLong.empty());
        int limit = request.getLimit() == 0
                ? LISTED
                : (int) Math.min(MOST_LISTED, Integer.toUnsignedLong(request.getLimit()));
        JobList.Builder list = JobList.newBuilder();
        now.jobs().stream().filter(query::matches).forEach(job -> list.addUnfinished(unfinished(job)));
        List<JobHistory.Entry> latest = history.find(query, limit);
        latest.forEach(job -> list.addRecent(ended(job)));
        long oldest = latest.isEmpty() ? 0 : latest.getLast().serial();
        history.find(query.withOutcomes(Set.of(Outcome.FAILED)), LISTED).stream()
                .filter(job -> job.serial() < oldest)
                .forEach(job -> list.addRecent(ended(job)));
        return list.setEnded(history.count(query));
    }

    /** The last jobs that failed, newest first. */
    public static List<JobHistory.Entry> failures(JobHistory history) {
        return history.find(JobQuery.ALL.withOutcomes(Set.of(Outcome.FAILED)), LISTED);
    }

    private static JobReport unfinished(Snapshot.JobStatus job) {
        JobReport.Builder report = common(job.jobId(), job.subject(), job.kind(), job.circuit(), job.partitions())
                .setPriority(cuzk.v1.Priority.valueOf(job.priority().name()))
                .setState(job.running() ? JobReport.State.RUNNING : JobReport.State.WAITING)
                .setWaitingFor(
                        switch (job.waitingFor()) {
                            case NOTHING -> JobReport.Wait.NOTHING;
                            case TURN -> JobReport.Wait.TURN;
                            case PAUSE -> JobReport.Wait.PAUSE;
                            case PARAMETERS -> JobReport.Wait.PARAMETERS;
                            case CIRCUIT -> JobReport.Wait.CIRCUIT;
                            case CARD_MEMORY -> JobReport.Wait.CARD_MEMORY;
                            case DIAGNOSIS -> JobReport.Wait.DIAGNOSIS;
                        })
                .setProgress(job.progress())
                .setAgeSeconds(seconds(job.age()));
        if (job.expectedIn() != null) {
            report.setRemainingSeconds(seconds(job.expectedIn()));
        }
        return report.build();
    }

    static JobReport ended(JobHistory.Entry job) {
        JobResult result = job.result();
        JobReport.Builder report = common(
                        result.jobId(), result.subject(), result.kind(), result.circuit(), result.partitions())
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

    private static JobReport.Builder common(
            String jobId,
            JobLabel subject,
            ProofKind kind,
            @Nullable CircuitId circuit,
            List<Snapshot.PartitionStatus> partitions) {
        JobReport.Builder report = JobReport.newBuilder()
                .setJobId(jobId)
                .setRequestId(subject.requestId())
                .setKind(Messages.onWire(kind))
                .setCircuit(Objects.toString(circuit, ""))
                .setMinerId(subject.miner())
                .setPartitions(partitions.size())
                .setPartitionsDone((int) partitions.stream()
                        .filter(partition -> partition.state() == Snapshot.PartitionState.DONE)
                        .count());
        subject.sector().ifPresent(report::setSectorNumber);
        subject.postPartition().ifPresent(report::setPostPartition);
        return report;
    }

    private static JobTimes times(JobResult.Timings timings) {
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
