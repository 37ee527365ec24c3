package cuzk4j.cli.steer;

import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk.control.v1.ListJobsRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.options.Converters;
import cuzk4j.engine.history.JobQuery;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "jobs",
        description = "List a daemon's unfinished jobs in the order of their turn, and then recent ones.")
public final class JobsCommand extends SteeringCommand {
    private static final int RECENT_SHOWN = 20;

    @Parameters(
            paramLabel = "WORD",
            arity = "0..*",
            description = "A search as on the page: sectors, miners, or parts of an id, a kind or a reason.")
    private List<String> words = List.of();

    @Mixin
    private SectorOptions chosen;

    @Option(
            names = "--state",
            split = ",",
            paramLabel = "STATE",
            converter = State.class,
            description = "Any of waiting, running, completed, failed, cancelled, refused and interrupted.")
    private List<JobReport.State> states = List.of();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Since.class,
            description =
                    "Leave out jobs that ended before: 12h or 7d ago, or 2026-03-01 or 2026-03-01T14:00, in local time.")
    private @Nullable Duration since;

    @Option(names = "--summary", description = "Add up the ended jobs by miner and kind, and list none.")
    private boolean summary;

    @Option(
            names = "--all",
            description = "The last 1,000 jobs that ended and older failures, and not only the last 20.")
    private boolean all;

    @Option(names = "--json", description = "Print all of them as JSON.")
    private boolean json;

    @Override
    void run(DaemonClient daemon) throws IOException {
        JobList jobs = daemon.jobs(request());
        if (json) {
            printJson(jobs);
        } else if (summary) {
            out().print(JobTable.summary(jobs.getSummaryList()));
            out().flush();
        } else {
            list(jobs);
        }
        // A job that is not listed must not be taken for one that never came.
        if (!jobs.getIncomplete().isEmpty()) {
            err().println("warning: " + jobs.getIncomplete());
        }
    }

    private ListJobsRequest request() {
        ListJobsRequest.Builder request = chosen.toRequest()
                .setSearch(String.join(" ", words))
                .addAllStates(states)
                .setSummary(summary)
                .setLimit(all || json ? Integer.MAX_VALUE : RECENT_SHOWN);
        if (since != null) {
            request.setSinceSeconds(since.toMillis() / 1e3);
        }
        return request.build();
    }

    private void list(JobList jobs) {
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

    static final class State extends Converters.Parsing<JobReport.State> {
        State() {
            super(name -> {
                var _ = JobQuery.ALL.inStates(List.of(name.toLowerCase(Locale.ROOT)));
                return JobReport.State.valueOf(name.toUpperCase(Locale.ROOT));
            });
        }
    }
}
