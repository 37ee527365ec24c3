package cuzk4j.benchmarks;

import cuzk4j.engine.history.JobHistory;
import cuzk4j.engine.history.JobQuery;
import cuzk4j.engine.history.SearchResult;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.support.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Searches among a million PoReps, one every seven seconds. The first run writes their file into {@code target}. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1)
@Measurement(iterations = 5)
@Fork(1)
public class HistoryBenchmark {
    private static final Path FILE = Path.of("target", "history-benchmark.sqlite");
    private static final int JOBS = 1_000_000;

    /** Fewer than the history holds in memory. */
    private static final int BURST = 5_000;

    private static final Duration PACE = Duration.ofSeconds(7);
    private static final CircuitId CIRCUIT = CircuitId.parse("porep-32g");

    /** A sector, a list of 500, no search at all, and a word that no job has. */
    @Param({"4242", "500001-500500", "", "xid"})
    public String search = "";

    private volatile Instant now = endOf(JOBS);
    private final JobHistory history = new JobHistory(() -> new EngineConfig(1L << 30, 1), () -> now);

    @Setup
    public void fill() throws IOException, InterruptedException {
        history.keepIn(FILE);
        for (long sector = find(JobQuery.ALL).endedCount() + 1; sector <= JOBS; sector++) {
            now = endOf(sector);
            history.record(porep(sector));
            if (sector % BURST == 0) {
                do {
                    Thread.sleep(100);
                } while (written() < sector);
            }
        }
        System.out.println("the file has " + Units.bytes(Files.size(FILE)));
    }

    @TearDown
    public void close() {
        history.close();
    }

    @Benchmark
    public SearchResult search() {
        return find(JobQuery.parse(search));
    }

    private SearchResult find(JobQuery query) {
        SearchResult found = history.search(new SearchResult.Request(query, 20, false), List.of())
                .join();
        found.incomplete().ifPresent(cause -> {
            throw new IllegalStateException(cause);
        });
        return found;
    }

    private static long written() {
        try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + FILE);
                Statement statement = file.createStatement();
                ResultSet row = statement.executeQuery("SELECT max(serial) FROM jobs")) {
            return row.getLong(1);
        } catch (SQLException noTablesYet) {
            return 0;
        }
    }

    private static Instant endOf(long sector) {
        return Instant.parse("2026-01-01T00:00:00Z").plus(PACE.multipliedBy(sector));
    }

    private static JobResult porep(long sector) {
        String id = "porep-3141592-" + sector;
        return new JobResult(
                sector,
                id,
                new JobLabel(id, 3_141_592, OptionalLong.of(sector), OptionalInt.empty()),
                CIRCUIT.kind(),
                CIRCUIT,
                Outcome.COMPLETED,
                new byte[0],
                null,
                0,
                new JobResult.Timings(PACE, PACE, PACE, PACE, PACE, PACE, PACE),
                List.of());
    }
}
