package cuzk4j.engine.history;

import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** How each request ended. Every list of ended jobs comes from here. Any thread may call it. */
public interface JobHistory {
    /**
     * An ended job, without its proof.
     *
     * @param serial rises from job to job, and tells those with one id apart
     */
    record Entry(long serial, Instant ended, JobResult result) {
        public Duration ago() {
            Duration ago = Duration.between(ended, Instant.now());
            return ago.isNegative() ? Duration.ZERO : ago;
        }
    }

    /** Must not block: it is called under the scheduler's lock, before the job's callers are answered. */
    void add(JobResult result);

    /** Newest first. */
    List<Entry> find(JobQuery query, int limit);

    /** How many jobs match, by the start of the interval in which they ended, and by outcome. */
    SortedMap<Instant, Map<Outcome, Long>> count(JobQuery query, Duration interval);

    default long count(JobQuery query) {
        return count(query, Duration.ofDays(1)).values().stream()
                .flatMap(counts -> counts.values().stream())
                .mapToLong(Long::longValue)
                .sum();
    }
}
