package cuzk4j.engine.history;

import static org.awaitility.Awaitility.await;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A history with a clock that the test moves, and jobs that no engine ran. */
final class HistoryRig implements AutoCloseable {
    static final JobResult.Timings TIMES = new JobResult.Timings(
            Duration.ofMillis(1),
            Duration.ofMillis(2),
            Duration.ofMillis(3),
            Duration.ofMillis(4),
            Duration.ofSeconds(5),
            Duration.ofMillis(6),
            Duration.ofSeconds(7));

    final Path file;
    volatile Instant now = Instant.parse("2026-03-01T12:00:00Z");
    volatile EngineConfig config = new EngineConfig(1L << 30, 1);
    JobHistory history = new JobHistory(() -> config, () -> now);
    private long serial;

    /** The history has no file until {@link #restart}. */
    HistoryRig(Path file) {
        this.file = file;
    }

    void restart() {
        history.close();
        history = new JobHistory(() -> config, () -> now);
        history.keepIn(file, Duration.ofMillis(50));
    }

    JobResult porep(String id, long miner, long sector, @Nullable Failure failure) {
        return result(new JobLabel(id, miner, OptionalLong.of(sector), OptionalInt.empty()), ProofKind.POREP, failure);
    }

    JobResult window(String id, int partition, @Nullable Failure failure) {
        return result(
                new JobLabel(id, 1000, OptionalLong.empty(), OptionalInt.of(partition)),
                ProofKind.WINDOW_POST,
                failure);
    }

    /** A PoRep of miner 1000 completes. */
    void prove(String id, long sector) {
        history.record(porep(id, 1000, sector, null));
    }

    SearchResult search(JobQuery query, int limit) {
        return history.search(new SearchResult.Request(query, limit, true), List.of())
                .join();
    }

    /** The ids of what is found, newest first. */
    String found(String words) {
        return search(JobQuery.parse(words), 100).ended().stream()
                .map(job -> job.result().jobId())
                .collect(Collectors.joining(" "));
    }

    String problems() {
        return history.problems().stream()
                .map(problem -> problem.title() + ": " + problem.reason())
                .collect(Collectors.joining("\n"));
    }

    /** As another program would. */
    void sql(String script) throws IOException, SQLException {
        try (Sqlite other = new Sqlite(file, false)) {
            other.run(script);
        }
    }

    long rows(String table) throws IOException, SQLException {
        long[] count = {0};
        try (Sqlite other = new Sqlite(file, true)) {
            other.query("SELECT count(*) FROM " + table, List.of(), row -> count[0] = row.getLong(1));
        }
        return count[0];
    }

    void awaitRows(long count) {
        until(() -> rows("jobs") == count);
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .ignoreExceptions()
                .until(condition);
    }

    @Override
    public void close() {
        history.close();
    }

    private JobResult result(JobLabel label, ProofKind kind, @Nullable Failure failure) {
        CircuitId circuit = CircuitId.parse(kind.id() + "-32g");
        Snapshot.PartitionState state =
                failure == null ? Snapshot.PartitionState.DONE : Snapshot.PartitionState.PENDING;
        return new JobResult(
                ++serial,
                label.requestId(),
                label,
                kind,
                circuit,
                Outcome.of(failure),
                new byte[0],
                failure,
                failure == null ? 0 : 2,
                TIMES,
                IntStream.range(0, circuit.partitions())
                        .mapToObj(index -> new Snapshot.PartitionStatus(index, state, 0, 0))
                        .toList());
    }
}
