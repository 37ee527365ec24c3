package cuzk4j.cli.steer;

import cuzk.control.v1.JobReport;
import cuzk.control.v1.JobSummary;
import cuzk4j.command.terminal.Table;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.server.wire.Messages;
import cuzk4j.support.Units;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Jobs, one to a line. The reason is last, so that it is never cut. */
final class JobTable {
    private static final String NONE = "-";

    private JobTable() {}

    static Table of(List<JobReport> jobs) {
        Table table = new Table()
                .row("JOB", "KIND", "MINER", "SECTOR", "STATE", "PROGRESS", "AGE", "END", "CARD TIME", "REASON");
        for (JobReport job : jobs) {
            boolean ended = job.getState() != JobReport.State.WAITING && job.getState() != JobReport.State.RUNNING;
            boolean timed = ended && job.getState() != JobReport.State.INTERRUPTED;
            table.row(
                    name(job),
                    kind(job.getKindValue()),
                    miner(job.getMinerId()),
                    job.hasSectorNumber() ? Long.toUnsignedString(job.getSectorNumber()) : NONE,
                    job.getState().name().toLowerCase(Locale.ROOT),
                    ended ? NONE : (int) (100 * job.getProgress()) + "%",
                    Units.span(job.getAgeSeconds()),
                    timed ? Units.span(job.getEndedSecondsAgo()) + " ago" : expectedEnd(job),
                    timed ? Units.seconds(job.getTimes().getCard()) : NONE,
                    reason(job));
        }
        return table;
    }

    /** Either id cancels the job. A job's id begins with its request's, unless that was empty or very long. */
    private static String name(JobReport job) {
        return job.getJobId().startsWith(job.getRequestId())
                ? job.getJobId()
                : job.getJobId() + " (" + job.getRequestId() + ")";
    }

    static Table summary(List<JobSummary> totals) {
        Table table = new Table().row("MINER", "KIND", "JOBS", "COMPLETED", "FAILED", "CARD TIME");
        totals.forEach(total -> table.row(
                miner(total.getMinerId()),
                kind(total.getKindValue()),
                total.getJobs(),
                total.getCompleted(),
                total.getFailed(),
                Units.span(total.getCardSeconds())));
        return table;
    }

    private static String miner(long id) {
        return id == 0 ? NONE : "f0" + Long.toUnsignedString(id);
    }

    private static String reason(JobReport job) {
        String joined = job.getJoinedIdsCount() == 0 ? "" : "joined by " + String.join(", ", job.getJoinedIdsList());
        return Stream.of(job.getFailure(), job.getWaitingReason(), joined)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("; "));
    }

    private static String expectedEnd(JobReport job) {
        return job.hasRemainingSeconds() ? "in " + Units.span(job.getRemainingSeconds()) : NONE;
    }

    /** The name that cuzk's status has for it. */
    static String kind(int onWire) {
        return Messages.kind(onWire).map(ProofKind::cuzkName).orElse(NONE);
    }
}
