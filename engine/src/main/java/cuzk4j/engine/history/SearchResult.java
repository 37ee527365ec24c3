package cuzk4j.engine.history;

import cuzk4j.engine.model.Outcome;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The jobs that match a search. Those in memory and those in the file are added up here. */
public final class SearchResult {
    /** The most ended jobs that one answer holds, whatever is asked for. */
    public static final int MOST_LISTED = 1000;

    static final Duration QUARTER_HOUR = Duration.ofMinutes(15);

    /** A summary adds up all ended jobs that match, and so reads each of them. */
    public record Request(JobQuery query, int limit, boolean summary) {
        public Request {
            limit = Math.min(limit, MOST_LISTED);
        }
    }

    /** The ended jobs of one miner and kind. */
    public record Total(long miner, ProofKind kind, long jobs, long completed, long failed, Duration card) {
        private Total plus(Total other) {
            return new Total(
                    miner,
                    kind,
                    jobs + other.jobs,
                    completed + other.completed,
                    failed + other.failed,
                    card.plus(other.card));
        }
    }

    final Request request;

    /** Where the {@link #quarterHours} begin. */
    final Instant dayStart;

    private final List<ListedJob.Unfinished> unfinished = new ArrayList<>();
    private final List<ListedJob.Ended> ended = new ArrayList<>();
    private final SortedMap<Instant, Map<Outcome, Long>> quarterHours = new TreeMap<>();
    private final Map<Total, Total> totals = new TreeMap<>(
            Comparator.comparing(Total::miner, Long::compareUnsigned).thenComparing(Total::kind));
    private long endedCount;
    private @Nullable String incomplete;

    SearchResult(Request request, Instant now) {
        this.request = request;
        dayStart = now.minus(Duration.ofDays(1));
    }

    /** In the order in which they are served. */
    public List<ListedJob.Unfinished> unfinished() {
        return List.copyOf(unfinished);
    }

    /** Newest first, up to the limit. */
    public List<ListedJob.Ended> ended() {
        return ended.stream()
                .sorted(Comparator.comparing((ListedJob.Ended job) -> job.ended())
                        .thenComparingLong(ListedJob::serial)
                        .reversed())
                .limit(request.limit())
                .toList();
    }

    /** How many ended jobs match, listed or not. */
    public long endedCount() {
        return endedCount;
    }

    /** How many ended in the last 24 hours, by the start of the quarter of an hour. */
    public SortedMap<Instant, Map<Outcome, Long>> quarterHours() {
        return quarterHours;
    }

    /** By miner and kind; empty unless it was asked for. */
    public List<Total> summary() {
        return request.summary() ? List.copyOf(totals.values()) : List.of();
    }

    /** A sentence for the operator, if older jobs may be missing. */
    public Optional<String> incomplete() {
        return Optional.ofNullable(incomplete);
    }

    SearchResult lacking(String cause) {
        incomplete = "only recent jobs were searched: " + cause;
        return this;
    }

    /** Lists and counts a job, if it matches. */
    void offer(ListedJob job) {
        if (request.query().matches(job)) {
            switch (job) {
                case ListedJob.Unfinished open -> unfinished.add(open);
                case ListedJob.Ended done -> add(done);
            }
        }
    }

    void add(ListedJob.Ended job) {
        Outcome outcome = job.result().outcome();
        list(job);
        count(1);
        total(
                job.subject().miner(),
                job.kind(),
                outcome,
                1,
                job.result().timings().card());
        if (!job.ended().isBefore(dayStart)) {
            chart(job.ended(), outcome, 1);
        }
    }

    void list(ListedJob.Ended job) {
        ended.add(job);
    }

    void count(long jobs) {
        endedCount += jobs;
    }

    void chart(Instant time, Outcome outcome, long jobs) {
        long seconds = QUARTER_HOUR.toSeconds();
        quarterHours
                .computeIfAbsent(
                        Instant.ofEpochSecond(time.getEpochSecond() / seconds * seconds),
                        _ -> new EnumMap<>(Outcome.class))
                .merge(outcome, jobs, Long::sum);
    }

    void total(long miner, ProofKind kind, Outcome outcome, long jobs, Duration card) {
        Total total = new Total(
                miner, kind, jobs, outcome == Outcome.COMPLETED ? jobs : 0, outcome == Outcome.FAILED ? jobs : 0, card);
        totals.merge(total, total, Total::plus);
    }
}
