package cuzk4j.engine.history;

import com.google.common.collect.EvictingQueue;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Outcome;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * What stands between the engine and the file: the unfinished jobs, the latest that ended, and which of them the file
 * does not have yet. Its lock is never held while a disk is used.
 */
final class JobBuffer {
    /** How many of the latest jobs, and of the latest failures, the status lists. */
    private static final int LATEST = 256;

    /** About 8,000 PoReps with Curio's ids. */
    private static final long MOST_BYTES = 8 << 20;

    /** Of all the ids of one job. */
    private static final int MOST_ID_CHARACTERS = 16_384;

    private static final int FIXED_BYTES = 550;
    private static final int PARTITION_BYTES = 36;
    private static final int SECTOR_BYTES = 24;

    /**
     * The buffer at one instant.
     *
     * @param unfinished each as it would be listed if the daemon died now
     */
    record View(Map<Long, ListedJob.Ended> unfinished, List<ListedJob.Ended> ended) {}

    private final Map<Long, ListedJob.Ended> unfinished = new HashMap<>();
    private final SequencedMap<Long, ListedJob.Ended> ended = new LinkedHashMap<>();
    private final SequencedMap<Long, ListedJob.Ended> unsaved = new LinkedHashMap<>();
    private final Queue<ListedJob.Ended> failures = EvictingQueue.create(LATEST);
    private long bytes;
    private long lost;

    /** An unfinished job is put as an interrupted one, which is what the file must say if its end never comes. */
    synchronized void put(ListedJob.Ended job) {
        ListedJob.Ended arrival = unfinished.remove(job.serial());
        ListedJob.Ended named = arrival == null ? job : new ListedJob.Ended(job.ended(), arrival.ids(), job.result());
        store(named);
        if (job.result().outcome() == Outcome.FAILED) {
            failures.add(named);
        }
    }

    synchronized void join(long serial, String id) {
        ListedJob.Ended job = unfinished.containsKey(serial) ? unfinished.get(serial) : ended.get(serial);
        if (job != null && !job.ids().contains(id) && idCharacters(job) + id.length() <= MOST_ID_CHARACTERS) {
            List<String> ids = Stream.concat(job.ids().stream(), Stream.of(id)).toList();
            store(new ListedJob.Ended(job.ended(), ids, job.result()));
        }
    }

    /** Newest first. */
    synchronized List<ListedJob.Ended> latest() {
        return ended.sequencedValues().reversed().stream().limit(LATEST).toList();
    }

    /** Newest first. */
    synchronized List<ListedJob.Ended> failures() {
        return List.copyOf(failures).reversed();
    }

    synchronized View all() {
        return new View(Map.copyOf(unfinished), List.copyOf(ended.values()));
    }

    /** Without the ended jobs that the file has as they are. */
    synchronized View beyondFile() {
        return new View(
                Map.copyOf(unfinished),
                unsaved.values().stream()
                        .filter(job -> !unfinished.containsKey(job.serial()))
                        .toList());
    }

    /** Oldest first. */
    synchronized List<ListedJob.Ended> unsaved(int limit) {
        return unsaved.values().stream().limit(limit).toList();
    }

    /** A job that has changed meanwhile stays unsaved. */
    synchronized void saved(List<ListedJob.Ended> jobs) {
        jobs.forEach(job -> unsaved.remove(job.serial(), job));
    }

    /** For a file that begins anew. */
    synchronized void nothingIsSaved() {
        unsaved.putAll(ended);
        unsaved.putAll(unfinished);
    }

    /** How many jobs were pushed out before they were saved. */
    synchronized long lost() {
        return lost;
    }

    private void store(ListedJob.Ended job) {
        unsaved.put(job.serial(), job);
        if (job.result().outcome() == Outcome.INTERRUPTED) {
            unfinished.put(job.serial(), job);
            return;
        }
        ListedJob.Ended replaced = ended.put(job.serial(), job);
        bytes += bytes(job) - (replaced == null ? 0 : bytes(replaced));
        while (bytes > MOST_BYTES) {
            ListedJob.Ended oldest = ended.pollFirstEntry().getValue();
            bytes -= bytes(oldest);
            lost += unsaved.remove(oldest.serial()) == null ? 0 : 1;
        }
    }

    private static long idCharacters(ListedJob job) {
        return job.ids().stream().mapToLong(String::length).sum();
    }

    private static long bytes(ListedJob.Ended job) {
        Failure failure = job.result().failure();
        long text = idCharacters(job)
                + job.subject().requestId().length()
                + (failure == null ? 0L : failure.message().length());
        return FIXED_BYTES
                + 2 * text
                + (long) PARTITION_BYTES * job.result().partitions().size()
                + (long) SECTOR_BYTES * job.result().damagedSectors().size();
    }
}
