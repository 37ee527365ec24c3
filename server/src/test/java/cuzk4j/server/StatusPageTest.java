package cuzk4j.server;

import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.damagedWindow;
import static cuzk4j.server.WireRequests.named;
import static cuzk4j.server.WireRequests.snap;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.server.config.Config;
import cuzk4j.server.monitor.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The page in a real browser. Screenshots are left in {@code target}. */
@Tag("slow")
class StatusPageTest {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">";
    private static final Path TARGET = Path.of(System.getProperty("cuzk4j.root"), "server/target");

    enum Screen {
        DESK(1400, 900),
        PHONE(375, 700);

        final int width;
        final int height;

        Screen(int width, int height) {
            this.width = width;
            this.height = height;
        }
    }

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
    @EnumSource
    void anOperatorSeesWhatIsWrongAndFindsASector(Screen screen) throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("scheduler.max_queued_jobs", "1"))) {
            daemon.assertProves(named("oldest", window(1)));
            String reason = daemon.client
                    .prove(named(MARKUP + "x".repeat(300), damagedWindow(2)))
                    .getErrorMessage();
            daemon.client.pause(false);
            var _ = daemon.client.proveAsync(sector(77));
            until(() -> daemon.client.cancel("job 77"));
            var _ = daemon.client.proveAsync(sector(4242));
            until(() -> daemon.client.jobs().getUnfinishedCount() == 1);
            Waiting.get(daemon.client.attempt(sector(78)));
            open(daemon, screen);
            browser.awaitText("#jobs", "pause");

            assertThat(browser.text("#health")).isEqualTo("paused, 3 problems");
            assertThat(browser.eval("document.body.dataset.level").asText()).isEqualTo("critical");
            assertThat(browser.text("#problems")).contains(MARKUP, reason, "cuzk4j resume", "was refused");
            assertThat(browser.text(".problem")).containsPattern("miner f01000, since \\d+:\\d\\d");
            assertThat(browser.text("#capabilities")).contains("2 KiB", "✗ snap: paused", "✓ wpost");
            assertThat(browser.text("#jobs")).contains("place 1, normal priority");
            if (screen == Screen.PHONE) {
                assertThat(browser.text("#jobs")).containsSubsequence("arrived", "so far", "arrived", "took", "ended");
            }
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
            browser.press("#by-miner summary");
            browser.awaitText("#totals", "f01000");
            assertFits(screen, "trouble");

            browser.type("#search", "f01000 4242");
            browser.awaitText("#matching", "1 of 1");
            browser.reload();
            browser.awaitText("#matching", "1 of 1");
            assertThat(browser.text("#jobs")).contains("job 4242");
            for (String words : List.of(
                    "waiting",
                    "place 1, normal priority",
                    "pause",
                    "cancelled",
                    "wpost-2k partition 0 completed",
                    "sector 78")) {
                browser.type("#search", "nothing-like-this");
                browser.awaitText("#matching", "No such job");
                browser.type("#search", words);
                browser.awaitText("#matching", "1 of 1");
            }
            browser.type("#search", "oldest");
            browser.awaitText("#jobs", "oldest");
            browser.press("#jobs .bars button");
            until(() -> !browser.text("#waterfall").contains(MARKUP));
            assertThat(browser.text("#waterfall")).contains("oldest");
            assertThat(browser.errors()).isEmpty();
            daemon.client.cancel("job 4242");
        }
    }

    @Test
    void selectedTextOutlastsNewRowsAndItsOwnJob() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.hold(Lane.BULK);
            var answer = daemon.client.proveAsync(named("copy me", window(1)));
            open(daemon, Screen.DESK);
            browser.awaitText("#jobs", "copy me");
            browser.eval("getSelection().selectAllChildren($('#jobs .id'))");

            daemon.card.release();
            Waiting.get(answer);
            daemon.assertProves(named("newer", window(2)));
            browser.awaitText("#matching", "2 of 2");
            until(() -> count("#jobs .completed") == 2);
            assertThat(browser.eval("getSelection().toString()").asText()).isEqualTo("copy me");
            assertThat(count("#jobs tbody")).isEqualTo(2);
            assertThat(browser.text("#jobs")).containsSubsequence("newer", "copy me");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void theBadgeIsRedWhenNothingCanBeServed() throws IOException {
        try (TestDaemon daemon = HealthTest.withoutParameters(directory, new FakeCard(0))) {
            open(daemon, Screen.PHONE);
            browser.awaitText("#health", "unavailable");

            assertThat(browser.eval("document.body.dataset.level").asText()).isEqualTo("critical");
            assertThat(browser.text("#problems"))
                    .contains(daemon.daemon.engine().snapshot().unavailable().values());
            assertThat(browser.text("#capabilities")).contains("32 GiB", "✗ wpost: unavailable");
            assertThat(browser.text("#problems code")).startsWith("cuzk4j ");
            assertFits(Screen.PHONE, "no-parameters");
        }
    }

    @Test
    void aFrozenPageStillTellsTheHealth() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            open(daemon, Screen.DESK);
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

    @ParameterizedTest
    @EnumSource
    void hundredsOfDamagedSectorsAreFoldedCopiedAndSearchedFor(Screen screen) throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.assertProves(sector(77));
            daemon.assertProves(named("job 100499", snap(2)).toBuilder()
                    .setSectorNumber(100_499)
                    .build());
            daemon.client.prove(WireRequests.unreadableWindow(100_000, 500));
            open(daemon, screen);
            browser.awaitText("#matching", "3 of 3");
            browser.awaitText("#problems", "500 damaged sectors");
            assertThat(browser.text("body")).doesNotContain("100250");
            assertFits(screen, "damaged");

            browser.press("#problems .sectors summary");
            daemon.client.pause(false);
            browser.awaitText("#health", "paused");
            assertThat(browser.text("#problems")).contains("100250");

            for (String prefix : List.of("", "s-t01000-")) {
                browser.type("#search", "nothing-like-this");
                browser.awaitText("#matching", "No such job");
                browser.press("#problems [data-prefix='" + prefix + "']");
                browser.awaitText("#tip", "Copied 500");
                browser.paste("#search");
                browser.awaitText("#matching", "2 of 2");
                assertThat(browser.eval("$('#search').value").asText().split(" "))
                        .hasSize(500)
                        .startsWith(prefix + 100_000);
            }
            browser.reload();
            browser.awaitText("#matching", "2 of 2");
            assertThat(browser.errors()).isEmpty();

            browser.type("#search", "1234567 ".repeat(40_000));
            until(() -> !browser.text("#trouble").isEmpty());
            assertThat(browser.text("#trouble")).doesNotContain("out of date");
            assertThat(browser.text("#jobs")).isEmpty();
            assertThat(browser.text("#health")).startsWith("paused");
        }
    }

    @Test
    void aFrozenTableKeepsItsRowsWhateverIsClicked() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            for (int number = 1; number <= 12; number++) {
                daemon.client.prove(
                        sector(number).toBuilder().clearVanillaProofs().build());
            }
            open(daemon, Screen.DESK);
            browser.awaitText("#matching", "10 of 12");
            browser.press("#freeze");
            String frozen = browser.text("#jobs");
            daemon.assertProves(named("meanwhile", window(1)));

            browser.press("#jobs .bars button");
            until(() -> count("#waterfall .tracks") == 1);
            browser.press("#every-job");
            browser.awaitText("#waterfall", "meanwhile");
            assertThat(browser.text("#jobs")).isEqualTo(frozen);
            browser.press("#more");
            browser.awaitText("#matching", "12 of 12");
            assertThat(browser.text("#jobs")).startsWith(frozen).doesNotContain("meanwhile");

            browser.press("#freeze");
            browser.awaitText("#jobs", "meanwhile");
        }
    }

    @Test
    void attemptsWithOneIdHaveAWaterfallEach() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.client.prove(named("twice", damagedWindow(1)));
            daemon.client.prove(named("twice", damagedWindow(1)));
            daemon.card.hold(Lane.BULK);
            var _ = daemon.client.proveAsync(named("at work", window(2)));
            open(daemon, Screen.DESK);
            browser.eval("$('#window').value = 600");
            browser.awaitText("#waterfall", "at work");
            browser.awaitText("#matching", "3 of 3");
            until(() -> browser.text("#waterfall").split("twice", -1).length == 3);

            browser.press("#jobs tbody:last-child .bars button");
            until(() -> count("#waterfall .tracks") == 1);
            assertThat(browser.text("#waterfall")).contains("twice").doesNotContain("idle");
            assertThat(count("#waterfall .track .decode")).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTapNamesABarsCardAndARestartKeepsAJobsTimes(Screen screen) throws IOException {
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of(
                "daemon.listen", directory.resolve("sock").toString(), "history.directory", directory.toString())));
        try (TestDaemon daemon = onNamedCard(config)) {
            daemon.assertProves(named("before", window(1)));
            open(daemon, screen);
            browser.awaitText("#waterfall", "before");
            assertThat(browser.text("#cards")).contains("card 1 (0000:3b:00.0)");
            browser.press(".track .quotient");
            browser.awaitText("#tip", "card 1 (0000:3b:00.0)");
            browser.press("#timeline h2");
            until(() -> browser.eval("$('#tip').hidden").asBoolean());
        }
        try (TestDaemon daemon = onNamedCard(config)) {
            browser.open(daemon.url("/?q=before"), screen.width, screen.height);
            browser.awaitText("#matching", "1 of 1");
            browser.press("#jobs .bars button");
            browser.awaitText("#waterfall", "before has no bars");
            assertThat(browser.text("#waterfall")).containsPattern("card \\d");
        }
    }

    @Test
    void aBarNamesItsCardBeforeAnyStatusHasArrived() throws IOException {
        try (TestDaemon daemon = onNamedCard(Config.defaults(TestDaemon.onLoopback(Map.of())))) {
            daemon.assertProves(named("first", window(1)));
            browser.open(daemon.url("/"), Screen.DESK.width, Screen.DESK.height, "*/status*");
            browser.awaitText("#waterfall", "first");
            browser.awaitText("#health", "unreachable");

            assertThat(browser.eval("$('.track .quotient').title").asText()).contains("card 1 (0000:3b:00.0)");
        }
    }

    private TestDaemon onNamedCard(Config config) throws IOException {
        FakeCard card = new FakeCard(1).timing(Duration.ZERO, Duration.ofMillis(200), Duration.ZERO);
        CardSpec spec = new CardSpec(
                new CardId(1, "0000:3b:00.0", ""),
                card.spec().open(),
                card.spec().kinds());
        TestDaemon daemon = new TestDaemon(
                directory,
                card,
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false),
                        List.of(spec),
                        ParameterStore.seeded(directory, 1)));
        daemon.daemon.awaitReady();
        return daemon;
    }

    /** The status, the jobs and the bars arrive separately, in any order. */
    private void open(TestDaemon daemon, Screen screen) throws IOException {
        browser.open(daemon.url("/"), screen.width, screen.height);
        for (String part : List.of("#summary", "#matching", "#waterfall")) {
            until(() -> !browser.text(part).isEmpty());
        }
    }

    private int count(String selector) throws IOException {
        return browser.eval("document.querySelectorAll('" + selector + "').length")
                .asInt();
    }

    private void assertFits(Screen screen, String scene) throws IOException {
        browser.screenshot(TARGET.resolve("status-page-%s-%s.png".formatted(scene, Names.of(screen))));
        assertThat(browser.eval("""
                [...document.querySelectorAll('html, section, .problem, .problem p, #jobs td')]
                    .filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.outerHTML)"""))
                .as("what is cut off, or needs scrolling sideways")
                .isEmpty();
        assertThat(browser.eval("innerWidth").asInt()).isEqualTo(screen.width);
    }

    private static SubmitProofRequest sector(long number) {
        return named("job " + number, snap(1)).toBuilder()
                .setSectorNumber(number)
                .build();
    }
}
