package cuzk4j.cli.steer;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk4j.cli.steer.MergedJobs.Listing;
import cuzk4j.protocol.Address;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MergedJobsTest {
    private final Listing quick = listing("quick", 100, 1, 6, 20);
    private final Listing slow = listing("slow", 104, 7, 30);

    @Test
    void theTimeThatAnAnswerTookDoesNotAgeItsJobs() {
        MergedJobs both = new MergedJobs(List.of(slow, quick));
        List<String> newestFirst = List.of("quick-1", "slow-7", "quick-6", "quick-20", "slow-30");
        assertThat(both.recent()).map(row -> row.job().getJobId()).isEqualTo(newestFirst);
        assertThat(both.unfinished()).map(row -> row.job().getJobId()).isEqualTo(newestFirst.reversed());
    }

    @Test
    void oneDaemonsUnfinishedJobsKeepTheirTurn() {
        assertThat(new MergedJobs(List.of(quick)).unfinished())
                .map(row -> row.job().getJobId())
                .containsExactly("quick-1", "quick-6", "quick-20");
    }

    private static Listing listing(String host, int answeredAtSecond, int... secondsAgo) {
        List<JobReport> jobs = IntStream.of(secondsAgo)
                .mapToObj(ago -> JobReport.newBuilder()
                        .setJobId(host + "-" + ago)
                        .setAgeSeconds(ago)
                        .setEndedSecondsAgo(ago)
                        .build())
                .toList();
        return new Listing(
                new Address.Tcp(host, 9820),
                JobList.newBuilder().addAllUnfinished(jobs).addAllRecent(jobs).build(),
                Duration.ofSeconds(answeredAtSecond).toNanos());
    }
}
