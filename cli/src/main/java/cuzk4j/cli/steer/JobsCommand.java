package cuzk4j.cli.steer;

import cuzk.control.v1.JobReport;
import cuzk.control.v1.ListJobsRequest;
import cuzk4j.cli.steer.MergedJobs.Listing;
import cuzk4j.cli.steer.MergedJobs.Row;
import cuzk4j.command.options.Converters;
import cuzk4j.command.terminal.Table;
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
public final class JobsCommand extends FleetCommand {
    private static final int RECENT_SHOWN = 20;
    private static final int ALL_SHOWN = 1000;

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
    void steer() throws IOException {
        ListJobsRequest request = request();
        List<Answer<Listing>> answers =
                ask("searching", daemon -> new Listing(daemon.address(), daemon.jobs(request), System.nanoTime()));
        MergedJobs jobs = new MergedJobs(
                answers.stream().flatMap(answer -> answer.value().stream()).toList());
        if (json) {
            printJson(answers, Listing::jobs);
        } else {
            if (summary) {
                out().print(JobTable.summary(jobs.summary()));
            } else {
                list(jobs);
            }
            printFailures(answers);
        }
        // A job that is not listed must not be taken for one that never came.
        for (Listing each : jobs.listings()) {
            if (!each.jobs().getIncomplete().isEmpty()) {
                print(err(), each.host(), "warning: " + each.jobs().getIncomplete());
            }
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

    private void list(MergedJobs jobs) {
        List<Row> recent = jobs.recent();
        int limit = all ? ALL_SHOWN : RECENT_SHOWN;
        List<Row> shown = Stream.concat(
                        recent.stream().limit(limit),
                        recent.stream()
                                .skip(limit)
                                .filter(row -> all && row.job().getState() != JobReport.State.COMPLETED))
                .toList();
        List<Row> rows =
                Stream.concat(jobs.unfinished().stream(), shown.stream()).toList();
        Table table = JobTable.of(rows.stream().map(Row::job).toList());
        out().print(
                        several()
                                ? table.behind(Stream.concat(
                                                Stream.of("HOST"), rows.stream().map(Row::host))
                                        .toList())
                                : table);
        out().flush();
        long older = jobs.ended() - shown.size();
        if (older > 0) {
            err().println("and " + older + " older ones, which " + (all ? "--sector finds" : "--all shows"));
        }
        for (Listing each : jobs.listings()) {
            int waiting = each.jobs().getUploadsWaiting();
            if (waiting > 0) {
                print(err(), each.host(), "calls that wait to send their request, and are not listed yet: " + waiting);
            }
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
