package cuzk4j.cli.steer;

import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk4j.client.DaemonClient;
import cuzk4j.protocol.Address;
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

    @Option(names = "--all", description = "Every recent job that the daemon remembers, and not only the last 20.")
    private boolean all;

    @Option(names = "--json", description = "Print all of them as JSON.")
    private boolean json;

    @Override
    void run(DaemonClient daemon, Address address) throws IOException {
        JobList jobs = daemon.jobs();
        List<JobReport> unfinished =
                jobs.getUnfinishedList().stream().filter(chosen::matches).toList();
        List<JobReport> recent =
                jobs.getRecentList().stream().filter(chosen::matches).toList();
        if (json) {
            printJson(JobList.newBuilder()
                    .addAllUnfinished(unfinished)
                    .addAllRecent(recent)
                    .build());
            return;
        }
        int shown = all ? recent.size() : Math.min(RECENT_SHOWN, recent.size());
        out().print(JobTable.of(
                Stream.concat(unfinished.stream(), recent.stream().limit(shown)).toList()));
        if (shown < recent.size()) {
            out().flush();
            err().println("and " + (recent.size() - shown) + " older ones, which --all shows");
        }
    }
}
