package cuzk4j.engine.history;

import static cuzk4j.engine.history.HistoryRig.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Setting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The file's limits, and all that can be wrong with it. Each test begins with the job "old" in a closed file. */
@Tag("slow")
class HistoryFileTest {
    private static final int PAGE = 4096;

    @TempDir
    Path directory;

    private HistoryRig rig;

    @BeforeEach
    void writeOneJob() {
        rig = new HistoryRig(directory.resolve("history.sqlite"));
        rig.restart();
        rig.prove("old", 1);
        rig.awaitRows(1);
        rig.close();
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aJobGoesAfterNinetyDays() throws IOException, SQLException {
        rig.now = rig.now.plus(Duration.ofDays(90));
        rig.restart();
        rig.prove("new", 2);
        rig.awaitRows(2);

        rig.now = rig.now.plusSeconds(1);
        rig.prove("newer", 3);
        until(() -> rig.found("").equals("newer new"));
        rig.awaitRows(2);
        assertThat(rig.rows("numbers")).as("a sector and a miner each").isEqualTo(4);
    }

    @Test
    void theOldestJobsGoWhenTheSizeIsLowered() {
        rig.restart();
        Failure wordy = new Failure(Failure.Cause.INPUT, "x".repeat(1000));
        for (int sector = 2; sector <= 2000; sector++) {
            rig.now = rig.now.plusSeconds(1);
            rig.history.record(rig.porep("job-" + sector, 1000, sector, wordy));
        }
        rig.awaitRows(2000);
        assertThat(bytes()).isGreaterThan(4 << 20);

        rig.config = rig.config.with(Setting.HISTORY_BYTES, 4L << 20);
        until(() -> bytes() <= 4 << 20);
        assertThat(rig.found("1 2000")).isEqualTo("job-2000");
    }

    @Test
    void aJobThatNeverEndedIsInterruptedOnlyForTheNextProcess() {
        rig.restart();
        JobResult job = rig.porep("cut", 1000, 2, null);
        rig.history.record(JobResult.interrupted(job.serial(), "cut", job.subject(), job.kind()));
        rig.awaitRows(2);
        assertThat(rig.found("")).isEqualTo("old");

        rig.restart();
        assertThat(rig.found("interrupted 2")).isEqualTo("cut");
    }

    @Test
    void everyJobIsFoundOnceWhileItIsBeingWritten() {
        rig.restart();
        for (int sector = 2; sector < 100; sector++) {
            JobResult job = rig.porep("job", 1000, sector, null);
            rig.history.record(JobResult.interrupted(job.serial(), "job", job.subject(), job.kind()));
            assertThat(rig.search(JobQuery.ALL, 1).endedCount()).isEqualTo(sector - 1);
            rig.history.record(job);
            assertThat(rig.search(JobQuery.ALL, 1).endedCount()).isEqualTo(sector);
        }
    }

    @Test
    void aLockedFileIsSearchedAndCatchesUp() throws IOException, SQLException {
        try (Sqlite other = new Sqlite(rig.file, false)) {
            other.run("BEGIN EXCLUSIVE");
            startWithProblem("another program has locked the file");
            assertThat(rig.found("")).isEqualTo("new old");
        }
        awaitRecovery();
    }

    /** Root may write any file. But SQLite also takes one as read-only whose header asks for a later writer. */
    @Test
    void aReadOnlyFileIsSearchedAndCatchesUp() throws IOException {
        overwrite(18, new byte[] {3});
        startWithProblem("the file is read-only");
        assertThat(rig.found("")).isEqualTo("new old");
        overwrite(18, new byte[] {2});
        awaitRecovery();
    }

    @Test
    void aDirectoryThatCannotBeMadeIsTriedAgain() throws IOException {
        Path obstacle = Files.writeString(directory.resolve("state"), "");
        rig = new HistoryRig(obstacle.resolve("history.sqlite"));
        startWithProblem(obstacle + " is in the way");
        assertThat(rig.found("")).isEqualTo("new");
        assertThat(rig.search(JobQuery.ALL, 1).incomplete()).isPresent();
        Files.delete(obstacle);
        rig.awaitRows(1);
    }

    /** Opening a pipe that nobody reads hangs as a dead disk does. */
    @Test
    void aDiskThatHangsHoldsUpNobody() throws IOException, InterruptedException {
        Path lock = Path.of(rig.file + ".lock");
        Files.delete(lock);
        assertThat(new ProcessBuilder("mkfifo", lock.toString()).start().waitFor())
                .isZero();
        rig.restart();
        rig.prove("new", 2);
        until(() -> {
            rig.now = rig.now.plusSeconds(31);
            return rig.problems().contains("the disk does not answer");
        });
        assertThat(rig.found("")).isEqualTo("new old");
        try (FileChannel _ = FileChannel.open(lock)) {
            rig.awaitRows(2);
        }
        awaitRecovery();
    }

    @Test
    void aLaterFormatIsLeftAsItIs() throws IOException, SQLException {
        rig.sql("PRAGMA user_version = 2");
        byte[] before = Files.readAllBytes(rig.file);
        startWithProblem("a later release wrote it, in format 2");
        assertThat(rig.found("")).isEqualTo("new");
        assertThat(rig.search(JobQuery.ALL, 1).incomplete().orElseThrow()).contains("only recent jobs", "format 2");
        rig.close();
        assertThat(rig.file).hasBinaryContent(before);
    }

    @Test
    void aSecondDaemonWaitsForTheFile() {
        try (HistoryRig first = new HistoryRig(rig.file)) {
            first.restart();
            first.prove("old", 1);
            first.history.joined(1, "written");
            until(() -> first.rows("jobs WHERE joined_ids = 'written'") == 1);
            startWithProblem("another daemon");
            assertThat(rig.found("")).isEqualTo("new");
            assertThat(first.found("")).isEqualTo("old");
        }
        awaitRecovery();
    }

    /** The header, the table of jobs, and the index that only a search of numbers and a write meet. */
    @ParameterizedTest
    @ValueSource(ints = {0, 2, 4})
    void aDamagedFileIsSetAsideAndTheLatestJobsAreKept(int page) throws IOException {
        overwrite(page * PAGE, "damage".repeat(PAGE / 6).getBytes(UTF_8));
        startWithProblem("the file was damaged");
        Path copy = directory.resolve("history.sqlite.damaged-2026-03-01T12");
        assertThat(rig.problems()).contains(copy.toString());
        rig.awaitRows(1);
        assertThat(rig.found("2")).isEqualTo("new");

        Files.delete(copy);
        until(() -> rig.problems().isEmpty());
    }

    @Test
    void aDeletedFileIsBegunAgainFromMemory() throws IOException {
        rig.restart();
        rig.prove("new", 2);
        rig.awaitRows(2);
        Files.delete(rig.file);
        rig.prove("newer", 3);
        until(() -> Files.exists(rig.file) && rig.rows("jobs") == 2);
        assertThat(rig.found("")).isEqualTo("newer new");
    }

    @Test
    void memoryStaysBoundedWhileNothingCanBeWrittenAndTheLossIsCounted() throws IOException, SQLException {
        rig.sql("PRAGMA user_version = 2");
        startWithProblem("later release");
        rig.history.record(rig.porep("bad", 1000, 3, new Failure(Failure.Cause.INPUT, "a path is wrong")));
        for (int sector = 4; sector < 20_002; sector++) {
            rig.prove("good", sector);
        }
        long held = rig.search(JobQuery.ALL, 1).endedCount();
        assertThat(held).isBetween(8_000L, 10_000L);
        assertThat(rig.problems()).endsWith("; " + (20_000 - held) + " jobs are lost");
        assertThat(rig.history.failures()).map(ListedJob::ids).containsExactly(List.of("bad"));
    }

    private void startWithProblem(String cause) {
        rig.restart();
        rig.prove("new", 2);
        until(() -> rig.problems().contains(cause));
    }

    private void awaitRecovery() {
        until(() -> rig.problems().isEmpty());
        rig.restart();
        assertThat(rig.found("")).isEqualTo("new old");
    }

    private void overwrite(int position, byte[] bytes) throws IOException {
        try (FileChannel file = FileChannel.open(rig.file, WRITE)) {
            file.write(ByteBuffer.wrap(bytes), position);
        }
    }

    private long bytes() {
        return Stream.of("", "-wal", "-shm")
                .mapToLong(suffix -> Path.of(rig.file + suffix).toFile().length())
                .sum();
    }
}
