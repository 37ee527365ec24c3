package cuzk4j.server.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk4j.engine.history.JobHistory;
import cuzk4j.engine.history.JobQuery;
import cuzk4j.engine.model.Failure;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobHistoryTest {
    /** At one every four seconds. */
    private static final int SECTORS_A_DAY = 21_600;

    private final JobHistory history = new JobHistory();

    private JsonNode search(String words, String states, int limit) {
        return new JobsJson(words, states, limit).of(List.of(), history);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ''                   | ''             | big Post b a
                    42                   | ''             | Post a
                    f01000 420           | ''             | b
                    s-t01000-420         | ''             | b
                    f042                 | ''             | ''
                    POST                 | ''             | Post
                    wrong path           | ''             | Post
                    ''                   | failed,refused | big Post
                    18446744073709551615 | ''             | big
                    """)
    void aSearchTakesNumbersWholeAndTextInAnyCase(String words, String states, String found) {
        history.add(Results.of("a", 42, null));
        history.add(Results.of("b", 420, null));
        history.add(Results.of("Post", 7, new Failure(Failure.Cause.INPUT, "a path is wrong", List.of(42L))));
        history.add(Results.of("big", -1, new Failure(Failure.Cause.OVERLOADED, "full")));

        assertThat(String.join(" ", search(words, states, 10).findValuesAsText("job_id")))
                .isEqualTo(found);
    }

    @Test
    void aDayOfSectorsCanBeFound() {
        for (int sector = 0; sector < SECTORS_A_DAY; sector++) {
            history.add(Results.of("porep-1000-" + sector, sector, null));
        }
        assertThat(search("0", "", 10).at("/jobs/0/job_id").asText()).isEqualTo("porep-1000-0");
        JsonNode all = search("", "", 3);
        assertThat(all.path("jobs")).hasSize(3);
        assertThat(all.path("quarter_hours").findValues("completed").stream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isEqualTo(all.path("matching").asInt())
                .isEqualTo(SECTORS_A_DAY);
    }

    @Test
    void longTextShortensTheHistoryAndDoesNotGrowIt() {
        Failure wordy = new Failure(Failure.Cause.INPUT, "x".repeat(1 << 20));
        for (int sector = 0; sector < 100; sector++) {
            history.add(Results.of("job " + sector, sector, wordy));
        }
        assertThat(history.find(JobQuery.ALL, 100))
                .hasSizeLessThan(16)
                .first()
                .extracting(JobHistory.Entry::serial)
                .isEqualTo(100L);
    }

    @Test
    void aFailureOutlivesAnyNumberOfSuccesses() {
        history.add(Results.of("bad", 1, new Failure(Failure.Cause.INPUT, "a path is wrong")));
        for (int sector = 2; sector < 2 * SECTORS_A_DAY; sector++) {
            history.add(Results.of("good", sector, null));
        }

        assertThat(search("1", "", 10).findValuesAsText("job_id")).containsExactly("bad");
        assertThat(search("2", "", 10).path("jobs")).isEmpty();
    }

    @Test
    void anUnknownStateIsRefusedByName() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> search("", "done", 1))
                .withMessageContaining("completed");
    }
}
