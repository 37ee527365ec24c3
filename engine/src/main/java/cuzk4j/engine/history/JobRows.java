package cuzk4j.engine.history;

import static java.util.stream.Collectors.joining;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot.PartitionState;
import cuzk4j.engine.model.Snapshot.PartitionStatus;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file's format: its tables, and a job as a row. A change here needs a new {@link #FORMAT}, and a migration. */
final class JobRows {
    /** Stored as SQLite's {@code user_version}, which is 0 in a new file. */
    static final int FORMAT = 1;

    /**
     * Times are microseconds, and {@code ended} counts them from 1970. Unsigned numbers are stored as the same 64 bits.
     * Lists have spaces between their items, and those of {@code joined_ids} are URL-encoded. The index by time has all
     * that a count or a summary reads.
     */
    static final String TABLES = """
            CREATE TABLE jobs (
                serial INTEGER PRIMARY KEY, words TEXT NOT NULL, ended INTEGER NOT NULL, outcome TEXT NOT NULL,
                miner INTEGER NOT NULL, kind TEXT NOT NULL, circuit TEXT, sector INTEGER, post_partition INTEGER,
                job_id TEXT NOT NULL, request_id TEXT, joined_ids TEXT NOT NULL,
                cause TEXT, reason TEXT, damaged_sectors TEXT NOT NULL,
                retries INTEGER NOT NULL, partitions INTEGER NOT NULL, partitions_done INTEGER NOT NULL,
                queue_wait INTEGER NOT NULL, decode INTEGER NOT NULL, load INTEGER NOT NULL, witness INTEGER NOT NULL,
                card INTEGER NOT NULL, verify INTEGER NOT NULL, total INTEGER NOT NULL);
            CREATE INDEX jobs_by_time ON jobs (ended, outcome, miner, kind, card);
            CREATE TABLE numbers (
                number INTEGER NOT NULL, job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
                is_sector INTEGER NOT NULL, PRIMARY KEY (number, job)) WITHOUT ROWID;
            CREATE INDEX numbers_by_job ON numbers (job);
            """;

    static final int COLUMNS = 25;

    private JobRows() {}

    /** In the order of the columns. A request id that is the job's id is null. */
    static List<@Nullable Object> values(ListedJob.Ended job, SearchTerms terms) {
        JobResult result = job.result();
        JobLabel label = result.subject();
        Failure failure = result.failure();
        JobResult.Timings times = result.timings();
        return Arrays.<@Nullable Object>asList(
                result.serial(),
                terms.text(),
                micros(job.ended()),
                job.state(),
                label.miner(),
                result.kind().id(),
                Objects.toString(result.circuit(), null),
                label.sector().isPresent() ? label.sector().getAsLong() : null,
                label.postPartition().isPresent() ? label.postPartition().getAsInt() : null,
                result.jobId(),
                label.requestId().equals(result.jobId()) ? null : label.requestId(),
                job.ids().stream()
                        .skip(1)
                        .map(id -> URLEncoder.encode(id, StandardCharsets.UTF_8))
                        .collect(joining(" ")),
                failure == null ? null : failure.cause().name().toLowerCase(Locale.ROOT),
                failure == null ? null : failure.message(),
                result.damagedSectors().stream().map(Long::toUnsignedString).collect(joining(" ")),
                result.retries(),
                result.partitions().size(),
                result.partitions().stream()
                        .filter(partition -> partition.state() == PartitionState.DONE)
                        .count(),
                micros(times.queueWait()),
                micros(times.decode()),
                micros(times.load()),
                micros(times.witness()),
                micros(times.card()),
                micros(times.verify()),
                micros(times.total()));
    }

    static ListedJob.Ended read(ResultSet row) throws SQLException {
        String id = row.getString("job_id");
        String circuit = row.getString("circuit");
        int done = row.getInt("partitions_done");
        JobResult result = new JobResult(
                row.getLong("serial"),
                id,
                new JobLabel(
                        Objects.requireNonNullElse(row.getString("request_id"), id),
                        row.getLong("miner"),
                        row.getObject("sector") == null ? OptionalLong.empty() : OptionalLong.of(row.getLong("sector")),
                        row.getObject("post_partition") == null
                                ? OptionalInt.empty()
                                : OptionalInt.of(row.getInt("post_partition"))),
                ProofKind.parse(row.getString("kind")),
                circuit == null ? null : CircuitId.parse(circuit),
                outcome(row),
                new byte[0],
                failure(row),
                row.getInt("retries"),
                new JobResult.Timings(
                        duration(row, "queue_wait"),
                        duration(row, "decode"),
                        duration(row, "load"),
                        duration(row, "witness"),
                        duration(row, "card"),
                        duration(row, "verify"),
                        duration(row, "total")),
                IntStream.range(0, row.getInt("partitions"))
                        .mapToObj(k ->
                                new PartitionStatus(k, k < done ? PartitionState.DONE : PartitionState.PENDING, 0, 0))
                        .toList());
        Stream<String> joined = items(row, "joined_ids").map(each -> URLDecoder.decode(each, StandardCharsets.UTF_8));
        return new ListedJob.Ended(
                ended(row), Stream.concat(Stream.of(id), joined).toList(), result);
    }

    static Instant ended(ResultSet row) throws SQLException {
        return Instant.EPOCH.plus(duration(row, "ended"));
    }

    static Outcome outcome(ResultSet row) throws SQLException {
        return Outcome.valueOf(row.getString("outcome").toUpperCase(Locale.ROOT));
    }

    static Duration duration(ResultSet row, String column) throws SQLException {
        return Duration.of(row.getLong(column), ChronoUnit.MICROS);
    }

    static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    private static long micros(Duration duration) {
        return duration.toNanos() / 1000;
    }

    private static @Nullable Failure failure(ResultSet row) throws SQLException {
        String cause = row.getString("cause");
        return cause == null
                ? null
                : new Failure(
                        Failure.Cause.valueOf(cause.toUpperCase(Locale.ROOT)),
                        row.getString("reason"),
                        items(row, "damaged_sectors")
                                .map(Long::parseUnsignedLong)
                                .toList());
    }

    private static Stream<String> items(ResultSet row, String column) throws SQLException {
        return Stream.of(row.getString(column).split(" ", -1)).filter(item -> !item.isEmpty());
    }
}
