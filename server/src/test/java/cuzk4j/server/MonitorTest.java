package cuzk4j.server;

import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.damagedWindow;
import static cuzk4j.server.WireRequests.named;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.protocol.RequestFiles;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of one good job and one failed one, both with markup for an id. */
class MonitorTest {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">\n\"}";
    private static final String ONLY_IN_TROUBLE = "cuzk_circuit_unavailable cuzk_prepared_key_passed_over";
    private static final Path DEPLOY = Path.of(System.getProperty("cuzk4j.root"), "deploy");

    private final ObjectMapper json = new ObjectMapper();

    @TempDir
    Path directory;

    private TestDaemon afterTwoJobs(Map<String, String> settings) throws IOException {
        TestDaemon daemon = TestDaemon.ready(directory, settings);
        daemon.assertProves(named(MARKUP, window(1)));
        daemon.client.prove(named("bad " + MARKUP, damagedWindow(2)));
        daemon.awaitMetric("cuzk_damaged_sectors_total", 1);
        return daemon;
    }

    private static List<String> keys(JsonNode object) {
        return object.propertyStream().map(Map.Entry::getKey).toList();
    }

    @Test
    void statusHasEveryKeyOfCuzk() throws Exception {
        try (TestDaemon daemon = afterTwoJobs(Map.of())) {
            HttpResponse<String> response = daemon.http("/status?poll=1");
            JsonNode status = json.readTree(response.body());

            assertThat(response.headers().firstValue("Access-Control-Allow-Origin"))
                    .contains("*");
            Map.of(
                            "", "uptime_secs",
                            "/memory", "total_bytes used_bytes available_bytes",
                            "/synthesis", "max_concurrent active",
                            "/pipelines/1", "job_id proof_kind started_secs_ago total_partitions partitions_done",
                            "/pipelines/1/partitions/0", "index state synth_ms gpu_ms",
                            "/gpu_workers/0", "worker_id gpu_ordinal state current_job current_partition busy_secs",
                            "/allocations", "pce",
                            "/allocations/srs/0", "circuit_id bytes last_used_secs_ago evictable",
                            "/counters", "total_completed total_failed completed_by_kind failed_by_kind queue_depth",
                            "/buffers",
                                    "synth_in_flight provers_in_flight aux_in_flight shells_in_flight pending_handles")
                    .forEach((path, names) -> assertThat(keys(status.at(path))).contains(names.split(" ", -1)));
            assertThat(status.at("/pipelines/1/job_id").asText()).isEqualTo(MARKUP);
            assertThat(status.at("/pipelines/1/partitions/0/state").asText()).isEqualTo("done");
            assertThat(status.at("/counters/failed_by_kind/window-post").asInt())
                    .isEqualTo(1);
            assertThat(status.at("/failures/0/damaged_sectors")).hasToString("[1]");
            assertThat(daemon.http("/../pom.xml").statusCode()).isEqualTo(404);
        }
    }

    @Test
    void metricsCountTheJobsAndHoldAllThatTheAlertsTheDashboardAndTheManualName() throws Exception {
        try (TestDaemon daemon = afterTwoJobs(Map.of())) {
            String metrics = daemon.http("/metrics").body();

            assertThat(metrics)
                    .contains(
                            "\ncuzk_proofs_completed_total 1.0\n",
                            "\ncuzk_proofs_failed_total 1.0\n",
                            "\ncuzk_proof_duration_seconds_count{proof_kind=\"window_post\"} 1\n",
                            "\ncuzk_failures_total{cause=\"input\",proof_kind=\"window_post\"} 1.0\n",
                            "{proof_kind=\"winning_post\",le=\"5.0\"} 0\n")
                    .doesNotContain("img");
            for (String file : List.of("alerts.yml", "grafana.json")) {
                assertThat(metricNames(metrics + ONLY_IN_TROUBLE))
                        .containsAll(metricNames(Files.readString(DEPLOY.resolve(file))));
            }
            assertThat(metricNames(Files.readString(DEPLOY.resolveSibling("docs/monitoring.md"))))
                    .containsAll(metricNames(metrics.replaceAll("_(bucket|count|sum)\\b", "")));
        }
    }

    private static List<String> metricNames(String text) {
        return Pattern.compile("cuzk_\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }

    @Test
    @Tag("slow")
    void promtoolAcceptsTheMetricsTheAlertsAndTheDashboardsQueries() throws Exception {
        String promtool = Tool.find("promtool");
        ObjectNode queries = json.createObjectNode();
        ArrayNode rules =
                queries.putArray("groups").addObject().put("name", "dashboard").putArray("rules");
        for (String query :
                json.readTree(DEPLOY.resolve("grafana.json").toFile()).findValuesAsText("expr")) {
            rules.addObject()
                    .put("record", "panel" + rules.size())
                    .put("expr", query.replace("$__rate_interval", "1m"));
        }
        Path file = Files.writeString(directory.resolve("queries.yml"), queries.toString());

        assertThat(Tool.run(directory, "", List.of(promtool, "check", "rules", file.toString())))
                .contains("SUCCESS");
        assertThat(Tool.run(directory, "", List.of(promtool, "test", "rules", DEPLOY + "/alerts.test.yml")))
                .contains("SUCCESS");
        try (TestDaemon daemon = afterTwoJobs(Map.of())) {
            assertThat(Tool.run(directory, daemon.http("/metrics").body(), List.of(promtool, "check", "metrics")))
                    .isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void aTraceThatNobodyReadsDelaysNeitherTheStartNorAnAnswerNorTheStop() throws IOException {
        Path pipe = directory.resolve("trace");
        Tool.run(directory, "", List.of("mkfifo", pipe.toString()));

        afterTwoJobs(Map.of("logging.trace_file", pipe.toString())).close();

        // The writer's thread was stuck all along, and lets go of the pipe once it gets through.
        assertThat(Tool.run(directory, "", List.of("cat", pipe.toString()))).startsWith("[");
    }

    @Test
    void aReloadBeginsANewTraceOnlyIfTheOldOneWasMoved() throws IOException {
        Path file = directory.resolve("trace.json");
        Path rotated = directory.resolve("trace.json.1");
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("logging.trace_file", file.toString()))) {
            daemon.assertProves(named("first", window(1)));
            daemon.client.reload();
            daemon.assertProves(named("second", window(2)));
            until(() -> Files.exists(file) && Files.readString(file).contains("second"));
            Files.move(file, rotated);
            daemon.client.reload();
            until(() -> Files.exists(file) && Files.readString(rotated).endsWith("]\n"));
            daemon.assertProves(named("third", window(3)));
        }

        assertThat(json.readTree(rotated.toFile()).findValuesAsText("job_id"))
                .contains("first", "second")
                .doesNotContain("third");
        assertThat(json.readTree(file.toFile()).findValuesAsText("job_id"))
                .contains("third")
                .doesNotContain("second");
    }

    @Test
    void theTraceHasATrackForEachPartitionAndCard() throws IOException {
        Path file = directory.resolve("trace.json");
        afterTwoJobs(Map.of("logging.trace_file", file.toString())).close();

        JsonNode trace = json.readTree(file.toFile());
        assertThat(trace.valueStream().filter(event -> event.path("ph").asText().equals("M")))
                .map(event -> event.at("/args/name").asText())
                .contains("cards", "card 0", MARKUP, "request", "partition 0");
        assertThat(trace.valueStream().filter(event -> event.path("ph").asText().equals("X")))
                .allMatch(event ->
                        event.path("ts").asLong() > 0 && event.path("dur").asLong(-1) >= 0)
                .map(event -> event.path("name").asText())
                .contains("decode", "load", "witness", "quotient", "sums", "verify");
    }

    @Test
    void failedRequestsAreSavedWithinTheLimitAndCanBeReplayed() throws IOException {
        Path saved = Files.createDirectory(directory.resolve("failed"));
        Path notes = Files.writeString(saved.resolve("notes.json"), "x".repeat(100_000));
        StringBuilder one = new StringBuilder();
        RequestFiles.write(damagedWindow(2), one);
        Map<String, String> roomForOne = Map.of(
                "logging.failed_requests", saved.toString(),
                "logging.failed_requests_limit", Integer.toString(one.length() * 3 / 2));
        SubmitProofRequest last = named("../last", damagedWindow(3));
        String reason;
        try (TestDaemon daemon = afterTwoJobs(roomForOne)) {
            until(() -> savedIn(saved).size() == 1);
            reason = daemon.client.prove(last).getErrorMessage();
        }

        assertThat(savedIn(saved)).hasSize(1);
        assertThat(notes).exists();
        SubmitProofRequest replay = RequestFiles.read(savedIn(saved).getFirst());
        assertThat(replay).isEqualTo(last);
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            assertThat(daemon.client.prove(replay).getErrorMessage())
                    .isNotEmpty()
                    .isEqualTo(reason);
        }
    }

    @Test
    @Tag("slow")
    void savingALargeRequestTakesLittleHeapBeyondTheRequest() throws IOException {
        Path saved = directory.resolve("failed");
        Path socket = directory.resolve("sock");
        List<String> command = new ArrayList<>(FakeDaemonMain.command(
                directory, FakeDaemonMain.Card.SOUND, "daemon.listen=" + socket, "logging.failed_requests=" + saved));
        command.addAll(1, List.of("-Xmx200m", "-XX:MaxDirectMemorySize=1g", "-XX:+ExitOnOutOfMemoryError"));
        SubmitProofRequest large = window(1).toBuilder()
                .setVanillaProofs(0, ByteString.copyFrom(new byte[64 * WireRequests.MIB]))
                .build();
        try (Tool daemon = new Tool(directory, Map.of(), command);
                DaemonClient client = DaemonClient.connect(socket.toString())) {
            daemon.awaitOutput("cuzk-daemon ready");
            assertThat(client.prove(large).getErrorMessage()).isNotEmpty();

            daemon.awaitOutput("saved the request");
            assertThat(Files.size(savedIn(saved).getFirst())).isGreaterThan(large.getSerializedSize() / 3 * 4L);
        }
    }

    private static List<Path> savedIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.getFileName().toString().matches("failed-wpost-\\w+\\.json"))
                    .toList();
        }
    }

    @Test
    void aStatusPortInUseDoesNotStopTheDaemon() throws IOException {
        try (TestDaemon first = TestDaemon.ready(directory);
                TestDaemon second = TestDaemon.ready(
                        directory,
                        Map.of(
                                "daemon.status_listen",
                                first.daemon.monitor().address().orElseThrow().toString()))) {
            assertThat(second.daemon.monitor().address()).isEmpty();
            second.assertProves(window(1));
        }
    }
}
