package cuzk4j.cli.steer;

import cuzk.control.v1.JobReport;
import cuzk4j.command.terminal.Table;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.server.wire.Messages;
import cuzk4j.support.Units;
import java.util.List;
import java.util.Locale;

/** Jobs, one to a line. The reason is last, so that it is never cut. */
final class JobTable {
    private static final String NONE = "-";

    private JobTable() {}

    static Table of(List<JobReport> jobs) {
        Table table = new Table().row("JOB", "KIND", "MINER", "SECTOR", "STATE", "PROGRESS", "AGE", "END", "REASON");
        for (JobReport job : jobs) {
            boolean ended = job.getState() != JobReport.State.WAITING && job.getState() != JobReport.State.RUNNING;
            table.row(
                    name(job),
                    kind(job.getKindValue()),
                    job.getMinerId() == 0 ? NONE : "f0" + Long.toUnsignedString(job.getMinerId()),
                    job.hasSectorNumber() ? Long.toUnsignedString(job.getSectorNumber()) : NONE,
                    job.getState().name().toLowerCase(Locale.ROOT),
                    ended ? NONE : (int) (100 * job.getProgress()) + "%",
                    Units.span(job.getAgeSeconds()),
                    ended ? Units.span(job.getEndedSecondsAgo()) + " ago" : expectedEnd(job),
                    ended ? job.getFailure() : obstacle(job.getWaitingFor()));
        }
        return table;
    }

    /** Either id cancels the job. A job's id begins with its request's, unless that was empty or very long. */
    private static String name(JobReport job) {
        return job.getJobId().startsWith(job.getRequestId())
                ? job.getJobId()
                : job.getJobId() + " (" + job.getRequestId() + ")";
    }

    private static String obstacle(JobReport.Wait wait) {
        return switch (wait) {
            case NOTHING, UNRECOGNIZED -> "";
            case TURN -> "other jobs are ahead";
            case PAUSE -> "sealing is paused, or the daemon drained";
            case PARAMETERS -> "its parameters are being loaded";
            case CIRCUIT -> "its circuit is unavailable for now";
            case CARD_MEMORY -> "another program holds the card's memory";
            case DIAGNOSIS -> "its proofs were wrong, and the parameter file is being checked";
        };
    }

    private static String expectedEnd(JobReport job) {
        return job.hasRemainingSeconds() ? "in " + Units.span(job.getRemainingSeconds()) : NONE;
    }

    /** The name that cuzk's status has for it. */
    static String kind(int onWire) {
        return Messages.kind(onWire).map(ProofKind::cuzkName).orElse(NONE);
    }
}
