package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.control.v1.Capability;
import cuzk.control.v1.DaemonStatus;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeTime;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.Outcome;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.protocol.Protocol;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import cuzk4j.server.monitor.Names;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Asks a daemon through each of its outputs: HTTP, gRPC, the metrics, {@code status}, {@code jobs} and {@code doctor}. */
final class Story implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    final FakeTime time = new FakeTime();
    final Daemon daemon;
    final DaemonClient client;
    private final HttpClient http = HttpClient.newHttpClient();

    Story(Config config, List<CardSpec> cards, ParameterStore store) throws IOException {
        daemon = Daemon.start(config, () -> new Engine(config.engine(), cards, store, time));
        client = DaemonClient.connect(daemon.address().toString());
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(LIMIT).pollDelay(Duration.ZERO).until(condition);
    }

    /**
     * Waits for a state, and then requires every output to report it.
     *
     * @param ready the circuits that can be proved, with spaces between them
     * @param problems each is its severity, a colon and its title
     */
    void is(String health, String ready, String... problems) throws Exception {
        List<String> circuits = Pattern.compile(" ")
                .splitAsStream(ready)
                .filter(id -> !id.isEmpty())
                .toList();
        boolean up = health.equals("serving") || health.equals("paused");
        long critical = Stream.of(problems)
                .filter(problem -> problem.startsWith("critical"))
                .count();
        // gRPC's health follows the engine with a delay.
        time.skipUntilAsserted(() -> {
            statusJson(health, circuits, problems);
            healthChecks(health, up, circuits);
        });

        DaemonStatus control = client.account();
        assertThat(Protocol.word(control.getHealth())).isEqualTo(health);
        assertThat(control.getProblem().isEmpty()).isEqualTo(up);
        assertThat(control.getCapabilitiesList())
                .allMatch(each -> each.getReady() == each.getReason().isEmpty())
                .filteredOn(Capability::getReady)
                .map(Capability::getCircuit)
                .containsExactlyInAnyOrderElementsOf(circuits);
        assertThat(control.getProblemsList())
                .map(each -> problem(each.getCritical(), each.getTitle()))
                .containsExactlyInAnyOrder(problems);

        assertThat(metric("cuzk_ready")).isEqualTo(up ? 1 : 0);
        assertThat(metric("cuzk_circuit_ready")).isEqualTo(circuits.size());
        assertThat(metric("cuzk_problems.*critical")).isEqualTo(critical);
        assertThat(metric("cuzk_problems")).isEqualTo(problems.length);

        String status = run("status").succeeded();
        assertThat(status).contains(", " + health + ", up");
        assertThat(found(status, "(?m)^can prove +(.*)$").getFirst().split(", ", -1))
                .containsExactlyInAnyOrderElementsOf(circuits.isEmpty() ? List.of("nothing") : circuits);
        assertThat(found(status, "(?m)^(?:CRITICAL|WARNING) +(.*)$")).hasSameSizeAs(problems);

        Cli doctor = run("doctor", "--size", "2k");
        assertThat(doctor.status()).as(doctor.out()).isEqualTo(up && critical == 0 ? 0 : 1);
        for (String problem : problems) {
            String title = Pattern.quote(problem.substring(problem.indexOf(' ') + 1));
            boolean grave = problem.startsWith("critical");
            assertThat(status).containsPattern((grave ? "CRITICAL +" : "WARNING +") + title);
            assertThat(doctor.out()).containsPattern((grave ? "FAIL" : "WARN") + " +\\S+ +" + title);
        }
    }

    /** The reasons and the remedies hold these words, wherever they are printed. */
    void problemsSay(String... words) throws Exception {
        assertThat(json("/status").path("problems").toString()).contains(words);
        assertThat(run("status").succeeded().replaceFirst("(?s)can prove.*", ""))
                .contains(words);
        assertThat(run("doctor", "--size", "2k").out()).contains(words);
    }

    /** All jobs that have ended, newest first, each as its id and its outcome. */
    void ended(String... jobs) throws Exception {
        assertThat(json("/jobs?state=completed,failed,cancelled,refused").path("jobs"))
                .map(job ->
                        job.path("job_id").asText() + " " + job.path("state").asText())
                .containsExactly(jobs);
        assertThat(json("/status").path("pipelines"))
                .map(job ->
                        job.path("job_id").asText() + " " + job.path("state").asText())
                .endsWith(jobs);
        assertThat(client.jobs().getRecentList())
                .map(job -> job.getJobId() + " " + Names.of(job.getState()))
                .containsExactly(jobs);
        String table = run("jobs").succeeded();
        Stream.of(jobs).forEach(job -> assertThat(table).containsPattern(job.replace(" ", " .* ")));
        for (Outcome each : EnumSet.complementOf(EnumSet.of(Outcome.INTERRUPTED))) {
            String outcome = Names.of(each);
            long count = Stream.of(jobs).filter(job -> job.endsWith(outcome)).count();
            assertThat(metric("cuzk_requests_total.*" + outcome)).as(outcome).isEqualTo(count);
            assertThat(json("/status").at("/counters/total_" + outcome).asLong())
                    .isEqualTo(count);
            assertThat(run("status").succeeded()).contains(" " + count + " " + outcome);
            if (each == Outcome.FAILED) {
                assertThat(metric("cuzk_failures_total")).isEqualTo(count);
                assertThat(json("/status").path("failures").size()).isEqualTo(count);
            }
        }
    }

    Cli run(Object... arguments) {
        return Cli.run(Stream.concat(Stream.of(arguments), Stream.of("--addr", daemon.address()))
                .toArray());
    }

    @Override
    public void close() {
        http.close();
        client.close();
        time.skipWhile(daemon::close);
    }

    /** The page draws its badge and its problems from this. */
    private void statusJson(String health, List<String> circuits, String... problems) throws Exception {
        JsonNode status = json("/status");
        assertThat(status.path("health").asText()).isEqualTo(health);
        assertThat(status.path("problems"))
                .allMatch(each -> !each.path("remedy").asText().isEmpty())
                .map(each -> problem(
                        each.path("critical").asBoolean(), each.path("title").asText()))
                .containsExactlyInAnyOrder(problems);
        assertThat(status.path("capabilities"))
                .filteredOn(each -> each.path("ready").asBoolean())
                .map(each -> each.path("circuit").asText())
                .containsExactlyInAnyOrderElementsOf(circuits);
    }

    private void healthChecks(String health, boolean up, List<String> circuits) throws Exception {
        assertThat(get("/health").body()).isEqualTo(health + "\n");
        check("", up);
        check("sealing", circuits.contains("snap-2k"));
        for (ProofKind kind : ProofKind.values()) {
            check(kind.id(), circuits.contains(kind.id() + "-2k"));
            check(kind.id() + "-2k", circuits.contains(kind.id() + "-2k"));
            check(kind.id() + "-32g", false);
        }
    }

    private void check(String name, boolean passes) throws Exception {
        assertThat(get(name.isEmpty() ? "/health" : "/health/" + name).statusCode())
                .as(name)
                .isEqualTo(passes ? 200 : 503);
        assertThat(HealthGrpc.newBlockingStub(client.channel())
                        .check(HealthCheckRequest.newBuilder().setService(name).build())
                        .getStatus())
                .as(name)
                .isEqualTo(passes ? ServingStatus.SERVING : ServingStatus.NOT_SERVING);
    }

    /** The sum of the series whose start matches. */
    private long metric(String start) throws Exception {
        return (long) found(get("/metrics").body(), "(?m)^" + start + ".* (\\S+)$").stream()
                .mapToDouble(Double::parseDouble)
                .sum();
    }

    private JsonNode json(String path) throws Exception {
        return new ObjectMapper().readTree(get(path).body());
    }

    private HttpResponse<String> get(String path) throws Exception {
        URI url = URI.create("http://" + daemon.monitor().address().orElseThrow() + path);
        return http.send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static String problem(boolean critical, String title) {
        return (critical ? "critical: " : "warning: ") + title;
    }

    private static List<String> found(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> Objects.requireNonNull(match.group(1)))
                .toList();
    }
}
