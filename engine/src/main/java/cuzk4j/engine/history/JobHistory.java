package cuzk4j.engine.history;

import cuzk4j.engine.host.Threads;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;

/**
 * Every request, from its arrival on. Every list of jobs comes from here. Any thread may call it, and no method but
 * {@link #close} waits for the file. Until it is given a file, it has only the latest jobs.
 */
public final class JobHistory implements AutoCloseable {
    /** After this, a search answers with what is in memory. */
    private static final Duration SEARCH_TIME = Duration.ofSeconds(10);

    private static final int SEARCH_THREADS = 2;
    private static final int WAITING_SEARCHES = 32;
    private static final int STEPS_BETWEEN_CHECKS = 100_000;

    private final JobBuffer buffer = new JobBuffer();
    private final Supplier<EngineConfig> config;
    private final InstantSource clock;
    private final ExecutorService searches = new ThreadPoolExecutor(
            SEARCH_THREADS,
            SEARCH_THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(WAITING_SEARCHES),
            Threads.named("history-search"));
    private volatile @Nullable HistoryWriter writer;

    public JobHistory(Supplier<EngineConfig> config, InstantSource clock) {
        this.config = config;
        this.clock = clock;
    }

    /** Keeps the jobs in this file, which is made or opened in the background. Call it once. */
    public void keepIn(Path file) {
        keepIn(file, HistoryWriter.PERIOD);
    }

    /** With the period at which the file is pruned, and a failed write is tried again. */
    void keepIn(Path file, Duration period) {
        HistoryWriter started = new HistoryWriter(file.toAbsolutePath(), buffer, config, clock, period);
        started.start();
        writer = started;
    }

    /** Takes how a job ended or, on its arrival, {@link JobResult#interrupted}. */
    public void record(JobResult result) {
        buffer.put(new ListedJob.Ended(
                clock.instant().truncatedTo(ChronoUnit.MICROS), List.of(result.jobId()), result.withoutProof()));
        wakeWriter();
    }

    /** A caller has got a job, or its kept proof, under this id. */
    public void joined(long serial, String id) {
        buffer.join(serial, id);
        wakeWriter();
    }

    /** The last jobs that ended in this process, newest first. */
    public List<ListedJob.Ended> latest() {
        return buffer.latest();
    }

    /** The last jobs that failed in this process, newest first. */
    public List<ListedJob.Ended> failures() {
        return buffer.failures();
    }

    public List<Problem> problems() {
        HistoryWriter now = writer;
        return now == null ? List.of() : now.problems();
    }

    /**
     * If the file cannot be searched in time, the result says so, and has the jobs that are in memory.
     *
     * @param queue the engine's unfinished jobs
     */
    public CompletableFuture<SearchResult> search(SearchResult.Request request, List<Snapshot.JobStatus> queue) {
        HistoryWriter now = writer;
        if (now == null) {
            return CompletableFuture.completedFuture(find(request, queue, buffer.all()));
        }
        CompletableFuture<SearchResult> found = new CompletableFuture<>();
        try {
            searches.execute(() -> {
                try {
                    if (!found.isDone()) {
                        found.complete(searchFile(now, request, queue, found));
                    }
                } catch (IOException | SQLException | RuntimeException | LinkageError e) {
                    if (Sqlite.isDamage(e)) {
                        now.reportDamage();
                    }
                    found.completeExceptionally(e);
                }
            });
        } catch (RejectedExecutionException _) {
            found.completeExceptionally(new IOException("too many searches are waiting"));
        }
        return found.orTimeout(SEARCH_TIME.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(e -> find(request, queue, buffer.all()).lacking(Sqlite.cause(e)));
    }

    /** Writes the last jobs, if the disk takes them soon. */
    @Override
    public void close() {
        searches.shutdown();
        HistoryWriter now = writer;
        if (now != null) {
            now.stop();
        }
    }

    private SearchResult searchFile(
            HistoryWriter owner,
            SearchResult.Request request,
            List<Snapshot.JobStatus> queue,
            CompletableFuture<?> answer)
            throws IOException, SQLException {
        owner.requireOwnFile();
        if (Files.notExists(owner.path()) && owner.problems().isEmpty()) {
            return find(request, queue, buffer.all());
        }
        try (Sqlite file = new Sqlite(owner.path(), true)) {
            ProgressHandler.setHandler(file.connection, STEPS_BETWEEN_CHECKS, new ProgressHandler() {
                @Override
                protected int progress() {
                    return answer.isDone() ? 1 : 0;
                }
            });
            file.run("BEGIN");
            JobBuffer.View memory;
            synchronized (owner.handOver) {
                // The first read fixes what the transaction sees.
                if (!file.hasTables()) {
                    return find(request, queue, buffer.all());
                }
                memory = buffer.beyondFile();
            }
            SearchResult found = find(request, queue, memory);
            Set<Long> outdated = new HashSet<>(memory.unfinished().keySet());
            memory.ended().forEach(job -> outdated.add(job.serial()));
            FileSearch.run(file, outdated, found);
            return found;
        }
    }

    /** A job of the queue that has ended since is listed as ended. */
    private SearchResult find(SearchResult.Request request, List<Snapshot.JobStatus> queue, JobBuffer.View memory) {
        SearchResult found = new SearchResult(request, clock.instant());
        for (Snapshot.JobStatus job : queue) {
            ListedJob.Ended arrival = memory.unfinished().get(job.serial());
            if (arrival != null) {
                found.offer(new ListedJob.Unfinished(job, arrival.ids(), arrival.arrived()));
            }
        }
        memory.ended().forEach(found::offer);
        return found;
    }

    private void wakeWriter() {
        HistoryWriter now = writer;
        if (now != null) {
            now.wake();
        }
    }
}
