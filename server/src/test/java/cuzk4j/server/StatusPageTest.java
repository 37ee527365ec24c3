package cuzk4j.server;

import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.damagedWindow;
import static cuzk4j.server.WireRequests.named;
import static cuzk4j.server.WireRequests.snap;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.groth16.backend.Lane;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The page in a real browser. Screenshots are left in {@code target}. */
class StatusPageTest {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">";
    private static final Path TARGET = Path.of(System.getProperty("cuzk4j.root"), "server/target");

    private static @Nullable Browser shared;

    private final Browser browser = Objects.requireNonNull(shared);

    @TempDir
    Path directory;

    @BeforeAll
    static void openBrowser(@TempDir Path profile) throws IOException {
        shared = new Browser(profile);
    }

    @AfterAll
    static void closeBrowser() {
        if (shared != null) {
            shared.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"desktop, 1400, 900", "phone, 375, 700"})
    void anOperatorSeesWhatIsWrongAndFindsASector(String device, int width, int height) throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("scheduler.max_queued_jobs", "1"))) {
            daemon.assertProves(named("oldest", window(1)));
            String reason = daemon.client
                    .prove(named(MARKUP + "x".repeat(300), damagedWindow(2)))
                    .getErrorMessage();
            daemon.client.pause(false);
            var _ = daemon.client.proveAsync(sector(77));
            until(() -> daemon.client.cancel("sector 77"));
            var _ = daemon.client.proveAsync(sector(4242));
            until(() -> daemon.client.jobs().getUnfinishedCount() == 1);
            Waiting.get(daemon.client.attempt(sector(78)));
            browser.open(daemon.url("/"), width, height);
            browser.awaitText("#jobs", "Waits for the pause to end");

            assertThat(browser.text("#health")).isEqualTo("paused, 3 problems");
            assertThat(browser.eval("document.body.dataset.level").asText()).isEqualTo("critical");
            assertThat(browser.text("#problems")).contains(MARKUP, reason, "cuzk4j resume", "was refused");
            assertThat(browser.text("#jobs"))
                    .containsSubsequence(
                            "waiting", "4242", "refused", "cancelled", "failed", reason, "completed", "oldest");
            assertThat(browser.text("#queue"))
                    .containsPattern("refused(\\s+0)*\\s+1")
                    .containsPattern("cancelled(\\s+0)*\\s+1");
            assertThat(browser.text("#waterfall")).containsSubsequence(MARKUP, "oldest");
            for (String stage : "decode load witness quotient sums verify".split(" ", -1)) {
                assertThat(browser.eval("$('.track ." + stage + "').title").asText())
                        .startsWith(stage);
            }
            assertThat(browser.eval("document.images.length").asInt()).isZero();
            assertThat(browser.eval("""
                    [...document.querySelectorAll('html, section, .problem, .problem p, #jobs td')]
                        .filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.outerHTML)"""))
                    .as("what is cut off, or needs scrolling sideways")
                    .isEmpty();
            assertThat(browser.eval("innerWidth").asInt()).isEqualTo(width);
            browser.screenshot(TARGET.resolve("status-page-" + device + ".png"));

            browser.type("#search", "f01000 4242");
            browser.awaitText("#matching", "1 of 1");
            assertThat(browser.text("#jobs")).contains("sector 4242");
            browser.type("#search", "oldest");
            browser.awaitText("#jobs", "oldest");
            browser.eval("[...document.querySelectorAll('#jobs button')].at(-1).click()");
            until(() -> !browser.text("#waterfall").contains(MARKUP));
            assertThat(browser.text("#waterfall")).contains("oldest");
            assertThat(browser.errors()).isEmpty();
            daemon.client.cancel("sector 4242");
        }
    }

    @Test
    void selectedTextOutlastsNewRowsAndItsOwnJob() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.hold(Lane.BULK);
            var answer = daemon.client.proveAsync(named("copy me", window(1)));
            browser.open(daemon.url("/"), 1400, 900);
            browser.awaitText("#jobs", "copy me");
            browser.eval("getSelection().selectAllChildren($('#jobs .id'))");

            daemon.card.release();
            Waiting.get(answer);
            daemon.assertProves(named("newer", window(2)));
            browser.awaitText("#matching", "2 of 2");
            assertThat(browser.eval("getSelection().toString()").asText()).isEqualTo("copy me");

            browser.eval("getSelection().empty()");
            until(() -> browser.eval("document.querySelectorAll('#jobs .id').length")
                            .asInt()
                    == 2);
            assertThat(browser.text("#jobs")).containsSubsequence("newer", "copy me");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void theBadgeIsRedWhenNothingCanBeServed() throws IOException {
        try (TestDaemon daemon = HealthTest.withoutParameters(directory, new FakeCard(0))) {
            browser.open(daemon.url("/"), 375, 700);
            browser.awaitText("#health", "unavailable");

            assertThat(browser.eval("document.body.dataset.level").asText()).isEqualTo("critical");
            assertThat(browser.text("#problems"))
                    .contains(daemon.daemon.engine().snapshot().unavailable().values());
            assertThat(browser.eval("document.documentElement.scrollWidth").asInt())
                    .isEqualTo(375);
        }
    }

    @Test
    void aFrozenPageStillTellsTheHealth() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            browser.open(daemon.url("/"), 1400, 900);
            browser.awaitText("#matching", "No such job");
            assertThat(browser.eval("document.body.dataset.level").asText()).isEqualTo("good");
            browser.eval("$('#freeze').click()");

            daemon.assertProves(named("meanwhile", window(1)));
            daemon.client.pause(false);
            browser.awaitText("#health", "paused");
            assertThat(browser.text("#jobs")).isEmpty();
        }
        browser.awaitText("#health", "unreachable");
        assertThat(browser.text("#problems")).contains("The daemon does not answer");
    }

    private static SubmitProofRequest sector(long number) {
        return named("sector " + number, snap(1)).toBuilder()
                .setSectorNumber(number)
                .build();
    }
}
