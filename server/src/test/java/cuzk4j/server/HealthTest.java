package cuzk4j.server;

import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeParameters;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code /health}, the status and the metrics say the same of a daemon in trouble. */
class HealthTest {
    private final FakeCard card = new FakeCard(0);

    @TempDir
    Path directory;

    private static String health(TestDaemon daemon, String path) throws Exception {
        HttpResponse<String> response = daemon.http(path);
        return response.statusCode() + " " + response.body().strip();
    }

    private static JsonNode status(TestDaemon daemon) throws Exception {
        return new ObjectMapper().readTree(daemon.http("/status").body());
    }

    /** Its parameter folder is empty. */
    static TestDaemon withoutParameters(Path directory, FakeCard card) throws IOException {
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of()));
        TestDaemon daemon = new TestDaemon(
                directory,
                card,
                config,
                () -> new Engine(config.engine(), List.of(card.spec()), ParameterStore.official(List.of(directory))));
        daemon.daemon.awaitReady();
        return daemon;
    }

    @Test
    void aDaemonWithoutParametersIsUnavailableAndSaysWhy() throws Exception {
        try (TestDaemon daemon = withoutParameters(directory, card)) {
            assertThat(health(daemon, "/health")).isEqualTo("503 unavailable");
            assertThat(health(daemon, "/health/sealing")).isEqualTo("503 unavailable");
            assertThat(daemon.metric("cuzk_ready")).isZero();
            assertThat(daemon.metric("cuzk_circuit_unavailable{circuit=\"wpost-32g\"}"))
                    .isEqualTo(1);
            JsonNode status = status(daemon);
            assertThat(status.at("/unavailable/wpost-32g").asText()).contains("missing");
            assertThat(status.path("problems").findValuesAsText("title"))
                    .startsWith("Nothing can be served")
                    .contains("wpost-32g cannot be served");
        }
    }

    @Test
    void aKeyInItsFileAndAPreparedKeyThatIsPassedOverBothShow() throws Exception {
        CircuitId circuit = CircuitId.parse("wpost-2k");
        FakeParameters.write(directory, circuit);
        Files.writeString(FakeParameters.writePrepared(directory, circuit, false), "cut");
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of()));
        card.streamingFiles(12_345);
        try (TestDaemon daemon = new TestDaemon(
                directory,
                card,
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false),
                        List.of(card.spec()),
                        ParameterStore.testFiles(List.of(directory))))) {
            assertThat(daemon.client.prove(window(1)).getErrorMessage()).isEmpty();

            assertThat(health(daemon, "/health")).isEqualTo("200 serving");
            assertThat(daemon.metric("cuzk_parameters_bytes{card=\"0\",circuit=\"wpost-2k\",place=\"file\"}"))
                    .isEqualTo(12_345);
            assertThat(daemon.metric("cuzk_parameters_prepared")).isZero();
            assertThat(daemon.metric("cuzk_prepared_key_passed_over{circuit=\"wpost-2k\"}"))
                    .isEqualTo(1);
            JsonNode status = status(daemon);
            assertThat(status.at("/allocations/srs/0/file_bytes").asLong()).isEqualTo(12_345);
            assertThat(status.at("/allocations/srs/0/key_form").asText()).isEqualTo("plain");
            assertThat(status.at("/prepared_passed_over/wpost-2k").asText()).contains(".prepared");
        }
    }

    @Test
    void workThatWaitsForANeighboursMemorySaysSoUntilItGoesOn() throws Exception {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.crowd(true);
            var answer = daemon.client.proveAsync(window(1));
            daemon.awaitMetric("cuzk_card_waiting_for_memory", 1);
            until(() -> status(daemon).at("/problems/0/title").asText().contains("waiting for memory on card 0"));
            until(() -> daemon.http("/jobs?state=waiting,running").body().contains("\"waiting_for\":\"card_memory\""));

            daemon.card.crowd(false);
            daemon.time().skipUntil(answer::isDone);
            daemon.assertProves(Waiting.get(answer), window(1));
            assertThat(daemon.metric("cuzk_card_waiting_for_memory")).isZero();
            assertThat(status(daemon).path("problems")).isEmpty();
        }
    }

    @Test
    void aPauseShowsOnlyToThoseWhoAskAboutSealing() throws Exception {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            assertThat(health(daemon, "/health/sealing")).isEqualTo("200 serving");
            assertThat(status(daemon).path("problems")).isEmpty();
            daemon.client.pause(false);

            assertThat(health(daemon, "/health")).isEqualTo("200 paused");
            assertThat(health(daemon, "/health/sealing")).isEqualTo("503 paused");
            assertThat(daemon.metric("cuzk_sealing_paused")).isEqualTo(1);
            assertThat(daemon.metric("cuzk_ready")).isEqualTo(1);
        }
    }

    @Test
    void aSocketThatCannotBeMadeAgainMakesTheDaemonUnavailable() throws Exception {
        Path run = Files.createDirectory(directory.resolve("run"));
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.listen", run + "/sock"))) {
            // The daemon may make its folder and its socket again before the file is in their way.
            until(() -> {
                Files.move(run, Files.createTempDirectory(directory, "moved").resolve("run"));
                return run.toFile().createNewFile();
            });

            until(() -> health(daemon, "/health").equals("503 unavailable"));
            assertThat(status(daemon).at("/problems/0/title").asText()).isEqualTo("No caller can connect");
        }
    }

    @Test
    void aMissingConfigurationFileIsAProblemButNoReasonToStayAway() throws Exception {
        Config config = Config.load(directory.resolve("typo.toml"), TestDaemon.onLoopback(Map.of()));
        try (TestDaemon daemon = new TestDaemon(directory, card, config)) {
            daemon.daemon.awaitReady();
            assertThat(health(daemon, "/health")).isEqualTo("200 serving");
            assertThat(status(daemon).at("/problems/0/reason").asText()).contains("typo.toml does not exist");
        }
    }
}
