package cuzk4j.engine.history;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that moves jobs from the buffer into the file, prunes the file, and tries again after any failure. */
final class HistoryWriter {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryWriter.class);
    static final Duration PERIOD = Duration.ofSeconds(1);
    private static final Duration STALLED = Duration.ofSeconds(30);

    /** How long a stop waits for the last jobs to be written. */
    private static final Duration LAST_WRITE = Duration.ofSeconds(2);

    /** Held while a search takes its views of the file and of the buffer, so that no job is in both or in neither. */
    final Object handOver = new Object();

    private final HistoryFile file;
    private final JobBuffer buffer;
    private final Supplier<EngineConfig> config;
    private final InstantSource clock;
    private final Duration period;
    private final Thread thread = Thread.ofPlatform().name("history").daemon().unstarted(this::run);

    private volatile @Nullable Throwable failure;
    private volatile @Nullable Instant busySince;
    private volatile @Nullable Path damagedCopy;
    private volatile boolean damageSeen;
    private volatile boolean stopping;

    HistoryWriter(Path path, JobBuffer buffer, Supplier<EngineConfig> config, InstantSource clock, Duration period) {
        file = new HistoryFile(path);
        this.buffer = buffer;
        this.config = config;
        this.clock = clock;
        this.period = period;
    }

    void start() {
        thread.start();
    }

    Path path() {
        return file.path;
    }

    /** While writes fail, they are tried once a period, however many jobs come. */
    void wake() {
        if (failure == null) {
            LockSupport.unpark(thread);
        }
    }

    /** A search has met a damaged page. */
    void reportDamage() {
        damageSeen = true;
        LockSupport.unpark(thread);
    }

    /** Throws if the file has another daemon's jobs. */
    void requireOwnFile() throws IOException {
        if (failure instanceof HistoryFile.TakenException taken) {
            throw taken;
        }
    }

    List<Problem> problems() {
        List<Problem> found = new ArrayList<>();
        trouble()
                .ifPresent(cause -> found.add(new Problem(
                        Problem.Severity.WARNING,
                        "Jobs are not being recorded",
                        "%s: %s%s"
                                .formatted(
                                        cause,
                                        path(),
                                        buffer.lost() == 0 ? "" : "; " + buffer.lost() + " jobs are lost"),
                        "Proving goes on, and the latest jobs wait in memory. Mend the cause, and they are written."
                                + " Or set history.directory, and restart.")));
        Path copy = damagedCopy;
        if (copy != null) {
            found.add(
                    new Problem(
                            Problem.Severity.WARNING,
                            "Older jobs were lost from the history",
                            "the file was damaged, and a new one was begun; the old one is " + copy,
                            "Check the disk. Then delete the old file, or move it away; sqlite3's .recover can read what is left."));
        }
        return found;
    }

    void stop() {
        stopping = true;
        LockSupport.unpark(thread);
        try {
            thread.join(LAST_WRITE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Optional<String> trouble() {
        Instant since = busySince;
        return since != null && since.plus(STALLED).isBefore(clock.instant())
                ? Optional.of("the disk does not answer")
                : Optional.ofNullable(failure).map(Sqlite::cause);
    }

    private void run() {
        try (file) {
            while (true) {
                boolean last = stopping;
                busySince = clock.instant();
                boolean more = attempt(last);
                busySince = null;
                if (!more && last) {
                    return;
                } else if (!more && !stopping) {
                    LockSupport.parkNanos(period.toNanos());
                }
            }
        } catch (IOException e) {
            LOG.warn("the history's lock was not given back", e);
        }
    }

    /** Returns whether there may be more to do at once. */
    private boolean attempt(boolean last) {
        try {
            boolean more = step(last);
            if (failure != null) {
                LOG.info("jobs are recorded again");
            }
            failure = null;
            return more;
        } catch (IOException | SQLException | RuntimeException | LinkageError e) {
            file.disconnect();
            if (failure == null) {
                LOG.warn("jobs are not being recorded: {}: {}", Sqlite.cause(e), path());
            }
            failure = e;
            damageSeen |= Sqlite.isDamage(e);
            return false;
        }
    }

    private boolean step(boolean last) throws IOException, SQLException {
        Path copy = damagedCopy;
        if (damageSeen) {
            damageSeen = false;
            damagedCopy = file.setAside(clock.instant());
            LOG.warn("the history was damaged, and is begun anew; the old file is {}", damagedCopy);
        } else if (copy != null && !Files.exists(copy)) {
            damagedCopy = null;
        }
        if (file.connect()) {
            buffer.nothingIsSaved();
        }
        EngineConfig now = config.get();
        Instant oldest = clock.instant().minus(now.get(Setting.HISTORY_RETENTION));
        boolean pruned = !last && file.prune(oldest, now.get(Setting.HISTORY_BYTES));
        List<ListedJob.Ended> jobs = buffer.unsaved(HistoryFile.BATCH);
        if (!jobs.isEmpty() || failure != null) {
            file.save(jobs);
            synchronized (handOver) {
                buffer.saved(jobs);
            }
        }
        return pruned || !jobs.isEmpty();
    }
}
