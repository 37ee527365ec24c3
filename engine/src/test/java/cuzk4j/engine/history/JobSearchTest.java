package cuzk4j.engine.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.filecoin.model.ProofKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same jobs are searched in memory, in the file after a restart, and in a file that release 0.2.0 wrote. */
class JobSearchTest {
    private static final String HOSTILE = "x');DROP/**/TABLE jobs;--%_\\\0\n\033[2J<b>+É\uD83D\uDE00";
    private static final List<HistoryRig> RIGS = new ArrayList<>();

    @BeforeAll
    static void fill(@TempDir Path directory) throws IOException {
        HistoryRig stored = new HistoryRig(directory.resolve("a b?c=d#e%20.sqlite"));
        stored.restart();
        RIGS.addAll(List.of(new HistoryRig(directory), stored));
        for (HistoryRig rig : RIGS) {
            rig.prove("a", 42);
            rig.now = rig.now.plus(Duration.ofDays(2));
            JobResult joined = rig.porep("b", 1000, 420, null);
            rig.history.record(JobResult.interrupted(joined.serial(), "b", joined.subject(), joined.kind()));
            rig.history.joined(joined.serial(), "early-retry");
            rig.history.record(joined);
            rig.history.joined(joined.serial(), HOSTILE);
            rig.history.record(rig.porep("other", 2000, 42, null));
            rig.history.record(rig.window(
                    "Post", 3, new Failure(Failure.Cause.INPUT, "a path is wrong (error 700).", List.of(42L, 77L))));
            rig.history.record(rig.porep("big", 1000, -1, new Failure(Failure.Cause.OVERLOADED, "full")));
        }
        stored.restart();
        HistoryRig released = new HistoryRig(directory.resolve("released.sqlite"));
        try (InputStream file = JobSearchTest.class.getResourceAsStream("format-1.sqlite")) {
            Files.copy(file, released.file);
        }
        released.now = stored.now;
        released.restart();
        RIGS.add(released);
    }

    @AfterAll
    static void close() {
        RIGS.forEach(HistoryRig::close);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ''                        | big Post other b a
                    42                        | Post other a
                    4                         | ''
                    77                        | Post
                    2000                      | other
                    f01000 420                | b
                    F01000 42                 | Post a
                    t02000                    | other
                    f042                      | ''
                    s-t01000-420              | b
                    {2000 42}                 | other
                    77, 420;9                 | Post b
                    [3 700 420]               | b
                    70-80,400-420             | Post b
                    18446744073709551615      | big
                    18446744073709551616      | ''
                    POST                      | Post
                    wpost-32g                 | Post
                    porep-c2 completed        | other b a
                    failed 42                 | Post
                    refused                   | big
                    partition 3               | Post
                    partition 4               | ''
                    input: a path is wrong    | Post
                    (error 700).              | Post
                    700                       | Post
                    Partitions made again: 2  | big Post
                    early-ret                 | b
                    drop/**/table é           | b
                    %                         | b
                    b%                        | ''
                    """)
    void aSearchFindsWhatAListShows(String words, String ids) {
        assertThat(RIGS).map(rig -> rig.found(words)).containsOnly(ids);
    }

    @Test
    void aJobComesBackFromTheFileAsItWas() {
        for (HistoryRig rig : RIGS) {
            List<ListedJob.Ended> found = rig.search(JobQuery.ALL, 10).ended();
            assertThat(found)
                    .usingRecursiveComparison()
                    .isEqualTo(RIGS.getFirst().search(JobQuery.ALL, 10).ended());
            assertThat(found.get(3).ids()).containsExactly("b", "early-retry", HOSTILE);
        }
    }

    @Test
    void aSectorIsNeverAMinerOrANumberInAReason() {
        for (HistoryRig rig : RIGS) {
            assertThat(List.of(42L, 700L, 1000L))
                    .map(sector -> rig.search(JobQuery.ALL.orSector(sector), 9).endedCount())
                    .containsExactly(3L, 0L, 0L);
        }
    }

    @Test
    void aPastedListMayHaveTenThousandSectors() {
        String list =
                IntStream.range(78, 10_078).mapToObj(Integer::toString).collect(joining("\r\n", "\uFEFF", "\r\n"));
        assertThat(RIGS).map(rig -> rig.found(list)).containsOnly("b");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JobQuery.parse(list + "1"))
                .withMessage("a search takes at most 10000 numbers");
    }

    @Test
    void whatIsPastALimitIsRefusedByName() {
        String words = IntStream.range(0, 33).mapToObj(k -> "w" + k).collect(joining(" "));
        Map.of(words, "32 words", "1-999999999999", "10000 numbers", "x".repeat(250_001), "250000 characters")
                .forEach((search, limit) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> JobQuery.parse(search))
                        .withMessageEndingWith(limit));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JobQuery.ALL.inStates(List.of("done")))
                .withMessageContaining("completed");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 100})
    void countsCoverAllThatMatchHoweverFewAreListed(int limit) {
        for (HistoryRig rig : RIGS) {
            SearchResult all = rig.search(JobQuery.ALL, limit);
            assertThat(all.ended()).hasSize(Math.min(limit, 5));
            assertThat(all.endedCount()).isEqualTo(5);
            assertThat(all.summary())
                    .containsExactly(
                            new SearchResult.Total(1000, ProofKind.POREP, 3, 2, 0, Duration.ofSeconds(15)),
                            new SearchResult.Total(1000, ProofKind.WINDOW_POST, 1, 0, 1, Duration.ofSeconds(5)),
                            new SearchResult.Total(2000, ProofKind.POREP, 1, 1, 0, Duration.ofSeconds(5)));
            assertThat(all.quarterHours())
                    .isEqualTo(Map.of(
                            Instant.parse("2026-03-03T12:00:00Z"),
                            Map.of(Outcome.COMPLETED, 2L, Outcome.FAILED, 1L, Outcome.REFUSED, 1L)));
            assertThat(rig.search(JobQuery.ALL.endedSince(rig.now), limit).endedCount())
                    .isEqualTo(4);
            assertThat(rig.search(JobQuery.ALL.inStates(List.of("failed", "refused")), limit)
                            .endedCount())
                    .isEqualTo(2);
        }
    }

    /** This is what keeps it quick among a million jobs. */
    @ParameterizedTest
    @ValueSource(strings = {"42", "s-t01000-42", "1 2 3", "failed 42"})
    void aSectorIsLookedUpAndNoOtherJobIsRead(String words) throws IOException, SQLException {
        List<String> plan = new ArrayList<>();
        try (Sqlite file = new Sqlite(RIGS.getLast().file, true)) {
            new FileSearch(JobQuery.parse(words).inStates(List.of("failed")), List.of(1L))
                    .select(
                            file,
                            "EXPLAIN QUERY PLAN " + FileSearch.newest(20),
                            row -> plan.add(row.getString("detail")));
        }
        assertThat(plan)
                .filteredOn(step -> step.matches("(SCAN|SEARCH) (jobs|numbers).*"))
                .containsExactly(
                        "SEARCH jobs USING INTEGER PRIMARY KEY (rowid=?)",
                        "SEARCH numbers USING PRIMARY KEY (number=?)");
    }
}
