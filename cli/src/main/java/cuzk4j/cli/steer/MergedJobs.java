package cuzk4j.cli.steer;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toMap;

import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk.control.v1.JobSummary;
import cuzk4j.protocol.Address;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The jobs of any number of daemons as one list. No host's clock is trusted: each says how long ago things were. */
record MergedJobs(List<Listing> listings) {
    /** One daemon's answer, with this process's time at its arrival. */
    record Listing(Address host, JobList jobs, long nanoTime) {}

    record Row(Address host, JobReport job) {}

    /** One daemon's are in the order of their turn. Those of several have no such order, so the oldest come first. */
    List<Row> unfinished() {
        return listings.size() == 1
                ? rows(listings.getFirst(), JobList::getUnfinishedList).toList()
                : newestFirst(JobList::getUnfinishedList, JobReport::getAgeSeconds)
                        .reversed();
    }

    List<Row> recent() {
        return newestFirst(JobList::getRecentList, JobReport::getEndedSecondsAgo);
    }

    /** How many ended jobs match, listed or not. */
    long ended() {
        return listings.stream().mapToLong(listing -> listing.jobs.getEnded()).sum();
    }

    List<JobSummary> summary() {
        return listings.stream()
                .flatMap(listing -> listing.jobs.getSummaryList().stream())
                .collect(toMap(
                        total -> List.of(total.getMinerId(), total.getKindValue()), total -> total, MergedJobs::add))
                .values()
                .stream()
                .sorted(comparing(JobSummary::getMinerId, Long::compareUnsigned)
                        .thenComparingInt(JobSummary::getKindValue))
                .toList();
    }

    private List<Row> newestFirst(Function<JobList, List<JobReport>> part, ToDoubleFunction<JobReport> secondsAgo) {
        record Dated(Row row, double time) {}
        return listings.stream()
                .flatMap(listing -> rows(listing, part)
                        .map(row -> new Dated(row, listing.nanoTime / 1e9 - secondsAgo.applyAsDouble(row.job))))
                .sorted(comparingDouble(Dated::time).reversed())
                .map(Dated::row)
                .toList();
    }

    private static Stream<Row> rows(Listing listing, Function<JobList, List<JobReport>> part) {
        return part.apply(listing.jobs).stream().map(job -> new Row(listing.host, job));
    }

    private static JobSummary add(JobSummary one, JobSummary other) {
        return one.toBuilder()
                .setJobs(one.getJobs() + other.getJobs())
                .setCompleted(one.getCompleted() + other.getCompleted())
                .setFailed(one.getFailed() + other.getFailed())
                .setCardSeconds(one.getCardSeconds() + other.getCardSeconds())
                .build();
    }
}
