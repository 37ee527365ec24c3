package cuzk4j.server.monitor;

import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** The jobs that have ended or were refused, as far back as a fixed amount of memory goes. */
final class JobHistory implements EngineListener {
    /** About 25,000 jobs with Curio's ids: more than a day of a card's work. */
    static final long MOST_BYTES = 16 << 20;

    private static final int FIXED_BYTES = 550;
    private static final int SECTOR_BYTES = 24;
    private static final Set<Failure.Cause> REFUSALS = Set.of(Failure.Cause.OVERLOADED, Failure.Cause.SHUTDOWN);
    private static final byte[] NO_PROOF = {};

    /**
     * @param serial tells jobs of the same id apart
     * @param result without its proof
     */
    record Entry(long serial, Instant ended, JobResult result) {
        String state() {
            Failure failure = result.failure();
            return failure != null && REFUSALS.contains(failure.cause()) ? "refused" : Names.of(result.status());
        }

        private long bytes() {
            Failure failure = result.failure();
            int text = result.jobId().length() + result.subject().requestId().length();
            return FIXED_BYTES
                    + 2L * text
                    + (failure == null
                            ? 0
                            : 2L * failure.message().length()
                                    + (long) SECTOR_BYTES
                                            * failure.damagedSectors().size());
        }
    }

    private final Deque<Entry> entries = new ArrayDeque<>();
    private long serial;
    private long bytes;

    @Override
    public void jobEnded(JobResult result) {
        add(result);
    }

    @Override
    public void jobRefused(JobResult result) {
        add(result);
    }

    private synchronized void add(JobResult job) {
        JobResult light = new JobResult(
                job.jobId(),
                job.subject(),
                job.kind(),
                job.circuit(),
                NO_PROOF,
                job.failure(),
                job.retries(),
                job.timings());
        entries.addFirst(new Entry(++serial, Instant.now(), light));
        bytes += entries.getFirst().bytes();
        while (bytes > MOST_BYTES) {
            bytes -= entries.removeLast().bytes();
        }
    }

    synchronized List<Entry> newestFirst() {
        return List.copyOf(entries);
    }
}
