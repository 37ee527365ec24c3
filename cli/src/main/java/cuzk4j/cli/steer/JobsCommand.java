package cuzk4j.cli.steer;

import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk4j.client.DaemonClient;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "jobs",
        description = "List a daemon's unfinished jobs in the order of their turn, and then recent ones.")
public final class JobsCommand extends SteeringCommand {
    private static final int RECENT_SHOWN = 20;

    @Mixin
    private SectorOptions chosen;

    @Option(
            names = "--all",
            description = "The last 1,000 jobs that ended and older failures, and not only the last 20.")
    private boolean all;

    @Option(names = "--json", description = "Print all of them as JSON.")
    private boolean json;

    @Override
    void run(DaemonClient daemon) throws IOException {
        JobList jobs = daemon.jobs(chosen.toRequest()
                .setLimit(all || json ? Integer.MAX_VALUE : RECENT_SHOWN)
                .build());
        if (json) {
            printJson(jobs);
            return;
        }
        List<JobReport> recent = jobs.getRecentList().stream()
                .limit(all ? Integer.MAX_VALUE : RECENT_SHOWN)
                .toList();
        out().print(JobTable.of(Stream.concat(jobs.getUnfinishedList().stream(), recent.stream())
                .toList()));
        out().flush();
        long older = jobs.getEnded() - recent.size();
        if (older > 0) {
            err().println("and " + older + " older ones, which " + (all ? "--sector finds" : "--all shows"));
        }
        if (jobs.getUploadsWaiting() > 0) {
            err().println("calls that wait to send their request, and are not listed yet: " + jobs.getUploadsWaiting());
        }
    }
}
