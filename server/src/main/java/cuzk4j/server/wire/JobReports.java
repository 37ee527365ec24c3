package cuzk4j.server.wire;

import static cuzk4j.server.wire.Messages.seconds;

import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk.control.v1.JobTimes;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The engine's jobs, as the control service lists them. */
public final class JobReports {
    private JobReports() {}

    public static JobList of(Snapshot now) {
        JobList.Builder list = JobList.newBuilder();
        now.jobs().forEach(job -> list.addUnfinished(unfinished(job)));
        now.recent().forEach(job -> list.addRecent(ended(job)));
        Duration oldest =
                now.recent().isEmpty() ? Duration.ZERO : now.recent().getLast().ago();
        now.failures().stream()
                .filter(job -> job.ago().compareTo(oldest) > 0)
                .forEach(job -> list.addRecent(ended(job)));
        return list.build();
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

    static JobReport ended(Snapshot.Ended job) {
        JobResult result = job.result();
        JobReport.Builder report = common(
                        result.jobId(), result.subject(), result.kind(), result.circuit(), job.partitions())
                .setAgeSeconds(seconds(result.timings().total().plus(job.ago())))
                .setEndedSecondsAgo(seconds(job.ago()))
                .setRetries(result.retries())
                .setTimes(times(result.timings()));
        Failure failure = result.failure();
        if (failure == null) {
            return report.setState(JobReport.State.COMPLETED).setProgress(1).build();
        }
        return report.setState(
                        switch (failure.cause()) {
                            case CANCELLED -> JobReport.State.CANCELLED;
                            case OVERLOADED, SHUTDOWN -> JobReport.State.REFUSED;
                            default -> JobReport.State.FAILED;
                        })
                .setProgress((double) report.getPartitionsDone() / Math.max(1, report.getPartitions()))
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
