package cuzk4j.engine.history;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The SQLite file, as its one writer uses it. After any failure it is {@link #disconnect}ed, and opened again. */
final class HistoryFile implements AutoCloseable {
    /** Jobs to a transaction, which keeps the write-ahead log small. */
    static final int BATCH = 200;

    /** The most of the size limit that is left to that log. */
    private static final long LOG_BYTES = 16 << 20;

    /** With these the file shrinks when rows go, a commit outlives a crash of the host, and readers hold up no writer. */
    private static final String SETTINGS = """
            PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
            PRAGMA wal_autocheckpoint = 100; PRAGMA journal_size_limit = 500000;
            """;

    /** Another daemon keeps its jobs in this file. */
    static final class TakenException extends IOException {
        TakenException() {
            super("another daemon with the same address is using the file");
        }
    }

    final Path path;

    private @Nullable FileChannel lock;
    private @Nullable Sqlite open;
    private @Nullable Object identity;

    HistoryFile(Path path) {
        this.path = path;
    }

    /** Opens it if need be, as after it was deleted. Returns whether it was begun anew. */
    boolean connect() throws IOException, SQLException {
        if (open != null && Files.exists(path) && identity().equals(identity)) {
            return false;
        }
        close();
        Files.createDirectories(path.getParent());
        lock = FileChannel.open(sibling(".lock"), CREATE, WRITE);
        try {
            if (lock.tryLock() == null) {
                throw new TakenException();
            }
        } catch (OverlappingFileLockException _) {
            throw new TakenException();
        }
        if (Files.exists(path)) {
            // A writer would fold the log of a later format into its file, even if it only read.
            try (Sqlite reader = new Sqlite(path, true)) {
                reader.hasTables();
            }
        }
        Sqlite file = new Sqlite(path, false);
        open = file;
        identity = identity();
        if (file.hasTables()) {
            file.run(SETTINGS);
            return false;
        }
        file.run("PRAGMA auto_vacuum = FULL;" + SETTINGS + "BEGIN;" + JobRows.TABLES + "PRAGMA user_version = "
                + JobRows.FORMAT + "; COMMIT");
        return true;
    }

    /** Adds the jobs, each in place of an earlier row with its serial. */
    void save(List<ListedJob.Ended> jobs) throws SQLException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        List<List<Object>> numbers = new ArrayList<>();
        for (ListedJob.Ended job : jobs) {
            SearchTerms terms = SearchTerms.of(job);
            rows.add(JobRows.values(job, terms));
            terms.numbers()
                    .forEach(number -> numbers.add(
                            List.of(number, job.serial(), terms.sectors().contains(number))));
        }
        Sqlite file = connected();
        file.run("BEGIN IMMEDIATE");
        file.update(
                "REPLACE INTO jobs VALUES (" + String.join(",", Collections.nCopies(JobRows.COLUMNS, "?")) + ")", rows);
        file.update("INSERT INTO numbers VALUES (?, ?, ?)", numbers);
        file.run("COMMIT");
    }

    /** Deletes some of the oldest jobs if they are too old, or the file too large. Returns whether it did. */
    boolean prune(Instant oldest, long mostBytes) throws SQLException {
        Sqlite file = connected();
        long bytes = file.pragma("page_count") * file.pragma("page_size");
        boolean tooLarge = bytes > mostBytes - Math.min(mostBytes / 3, LOG_BYTES);
        List<List<Long>> due = new ArrayList<>();
        file.query(
                "SELECT serial FROM jobs WHERE ended < ? ORDER BY ended LIMIT " + BATCH,
                List.of(tooLarge ? Long.MAX_VALUE : JobRows.micros(oldest)),
                row -> due.add(List.of(row.getLong(1))));
        if (!due.isEmpty()) {
            file.run("BEGIN IMMEDIATE");
            file.update("DELETE FROM jobs WHERE serial = ?", due);
            file.run("COMMIT");
        }
        if (tooLarge) {
            file.pragma("wal_checkpoint(TRUNCATE)");
        }
        return !due.isEmpty();
    }

    /** Renames a damaged file, and returns its new path. The name has the hour, so that a bad disk is not filled with them. */
    Path setAside(Instant now) throws IOException {
        disconnect();
        String suffix = ".damaged-" + now.toString().substring(0, "2026-01-31T12".length());
        Files.move(path, sibling(suffix));
        if (Files.exists(sibling("-wal"))) {
            Files.move(sibling("-wal"), sibling(suffix + "-wal"));
        }
        Files.deleteIfExists(sibling("-shm"));
        return sibling(suffix);
    }

    /** Keeps the lock. */
    void disconnect() {
        Sqlite file = open;
        open = null;
        try (file) {
            // Closing is all.
        } catch (SQLException _) {
            // What was committed stays, and the next open meets the same fault.
        }
    }

    @Override
    public void close() throws IOException {
        disconnect();
        if (lock != null) {
            lock.close();
        }
    }

    private Sqlite connected() {
        return Objects.requireNonNull(open);
    }

    private Object identity() throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    private Path sibling(String suffix) {
        return path.resolveSibling(path.getFileName() + suffix);
    }
}
