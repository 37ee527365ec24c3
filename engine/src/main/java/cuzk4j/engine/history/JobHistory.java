package cuzk4j.engine.history;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * How each request ended, as far back as a fixed amount of memory allows. Every list of ended jobs comes from here. Any
 * thread may call it.
 */
public final class JobHistory {
    /** About 25,000 PoReps with Curio's ids: more than a day of a card's work. */
    private static final long MOST_BYTES = 24 << 20;

    /** Failed jobs that fall out of that are kept in this much more. */
    private static final long OLD_FAILURE_BYTES = 1 << 20;

    private static final int FIXED_BYTES = 550;
    private static final int PARTITION_BYTES = 36;
    private static final int SECTOR_BYTES = 24;

    /**
     * An ended job, without its proof.
     *
     * @param serial rises from job to job, and tells those with one id apart
     */
    public record Entry(long serial, Instant ended, JobResult result) {
        public Duration ago() {
            Duration ago = Duration.between(ended, Instant.now());
            return ago.isNegative() ? Duration.ZERO : ago;
        }
    }

    /** Entries within a number of bytes, newest first. */
    private static final class Ring {
        final Deque<Entry> entries = new ArrayDeque<>();
        private long freeBytes;

        Ring(long bytes) {
            freeBytes = bytes;
        }

        void add(Entry entry, Consumer<Entry> dropped) {
            entries.addFirst(entry);
            freeBytes -= bytes(entry.result());
            while (freeBytes < 0) {
                Entry oldest = entries.removeLast();
                freeBytes += bytes(oldest.result());
                dropped.accept(oldest);
            }
        }
    }

    private final Ring recent = new Ring(MOST_BYTES);
    private final Ring oldFailures = new Ring(OLD_FAILURE_BYTES);
    private long serial;

    /** Must not block: it is called under the scheduler's lock, before the job's callers are answered. */
    public synchronized void add(JobResult result) {
        recent.add(new Entry(++serial, Instant.now(), result.withoutProof()), old -> {
            if (old.result().outcome() == Outcome.FAILED) {
                oldFailures.add(old, _ -> {});
            }
        });
    }

    /** Newest first. */
    public List<Entry> find(JobQuery query, int limit) {
        return matching(query).limit(limit).toList();
    }

    /** How many jobs match, by the start of the interval in which they ended, and by outcome. */
    public SortedMap<Instant, Map<Outcome, Long>> count(JobQuery query, Duration interval) {
        long seconds = interval.toSeconds();
        return matching(query)
                .collect(groupingBy(
                        entry -> Instant.ofEpochSecond(entry.ended().getEpochSecond() / seconds * seconds),
                        TreeMap::new,
                        groupingBy(entry -> entry.result().outcome(), counting())));
    }

    public long count(JobQuery query) {
        return matching(query).count();
    }

    /** Searches a copy, so that {@link #add} never waits for a search. */
    private Stream<Entry> matching(JobQuery query) {
        List<Entry> all;
        synchronized (this) {
            all = new ArrayList<>(recent.entries);
            all.addAll(oldFailures.entries);
        }
        return all.stream().filter(entry -> query.matches(entry.result()));
    }

    private static long bytes(JobResult result) {
        Failure failure = result.failure();
        long text = result.jobId().length()
                + result.subject().requestId().length()
                + (failure == null ? 0L : failure.message().length());
        return FIXED_BYTES
                + 2 * text
                + (long) PARTITION_BYTES * result.partitions().size()
                + (long) SECTOR_BYTES * result.damagedSectors().size();
    }
}
