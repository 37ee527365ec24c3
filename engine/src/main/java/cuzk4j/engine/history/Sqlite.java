package cuzk4j.engine.history;

import cuzk4j.math.ffi.MemoryFile;
import cuzk4j.support.IoText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** One connection, for one thread. */
final class Sqlite implements AutoCloseable {
    private static final int BUSY_MILLIS = 1000;
    private static boolean libraryPlaced;

    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    final Connection connection;

    Sqlite(Path file, boolean readOnly) throws IOException, SQLException {
        placeLibrary();
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setGetGeneratedKeys(false);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        // As a URI, since the driver would take a question mark in a path for the start of options.
        connection = config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    /** Left alone, the driver unpacks its library into the temporary directory, and a halted process leaves it there. */
    private static synchronized void placeLibrary() throws IOException {
        if (!libraryPlaced) {
            String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
            try (InputStream library = SQLiteConfig.class.getResourceAsStream(
                    "/org/sqlite/native/Linux/" + processor + "/libsqlitejdbc.so")) {
                Path file = MemoryFile.of("sqlite", Objects.requireNonNull(library, "no SQLite for " + processor));
                System.setProperty("org.sqlite.lib.path", String.valueOf(file.getParent()));
                System.setProperty("org.sqlite.lib.name", file.getFileName().toString());
            }
            libraryPlaced = true;
        }
    }

    /** Runs statements that take no values. */
    void run(String script) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }

    /** Runs one statement for each list of values. */
    void update(String sql, List<? extends List<? extends @Nullable Object>> rows) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (List<? extends @Nullable Object> values : rows) {
                bind(statement, values).executeUpdate();
            }
        }
    }

    void query(String sql, List<?> values, RowReader reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet row = bind(statement, values).executeQuery()) {
            while (row.next()) {
                reader.read(row);
            }
        }
    }

    long pragma(String name) throws SQLException {
        long[] value = {0};
        query("PRAGMA " + name, List.of(), row -> value[0] = row.getLong(1));
        return value[0];
    }

    /** Whether the file has its tables yet. Throws for a format that this release does not know. */
    boolean hasTables() throws SQLException {
        long format = pragma("user_version");
        if (format != 0 && format != JobRows.FORMAT) {
            throw new SQLException("a later release wrote it, in format %d, and this one knows only format %d"
                    .formatted(format, JobRows.FORMAT));
        }
        return format != 0;
    }

    static boolean isDamage(Throwable failure) {
        SQLiteErrorCode code = primaryCode(failure);
        return code == SQLiteErrorCode.SQLITE_CORRUPT || code == SQLiteErrorCode.SQLITE_NOTADB;
    }

    /** A failure in an operator's words. */
    static String cause(Throwable failure) {
        if (failure instanceof TimeoutException) {
            return "the file took too long; narrow the search";
        }
        return switch (primaryCode(failure)) {
            case SQLITE_FULL -> "the disk is full";
            case SQLITE_READONLY -> "the file is read-only";
            case SQLITE_BUSY -> "another program has locked the file";
            case SQLITE_CORRUPT, SQLITE_NOTADB -> "the file is damaged";
            case SQLITE_CANTOPEN -> "the file cannot be opened";
            case SQLITE_IOERR ->
                "the disk is full or failing (%s)"
                        .formatted(((SQLiteException) failure).getResultCode().name());
            default ->
                failure instanceof IOException io
                        ? IoText.reason(io)
                        : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }

    private static SQLiteErrorCode primaryCode(Throwable failure) {
        return failure instanceof SQLiteException sqlite
                ? SQLiteErrorCode.getErrorCode(sqlite.getErrorCode() & 0xff)
                : SQLiteErrorCode.UNKNOWN_ERROR;
    }

    private static PreparedStatement bind(PreparedStatement statement, List<? extends @Nullable Object> values)
            throws SQLException {
        for (int index = 0; index < values.size(); index++) {
            statement.setObject(index + 1, values.get(index));
        }
        return statement;
    }

    /** Rolls back what was not committed. */
    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
