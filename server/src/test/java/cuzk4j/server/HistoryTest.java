package cuzk4j.server;

import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.named;
import static cuzk4j.server.WireRequests.window;
import static cuzk4j.server.WireRequests.winning;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.control.v1.JobList;
import cuzk.control.v1.ListJobsRequest;
import cuzk.control.v1.ProblemReport;
import cuzk4j.client.DaemonClient;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.protocol.Address;
import cuzk4j.server.FakeDaemonMain.Card;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The history of real daemons. {@code HistoryFileTest} has the other faults of its file. */
@Tag("slow")
class HistoryTest {
    private static final String HOSTILE = "'); DROP TABLE jobs; --\0\n<b>é";
    private static final String READY = "cuzk-daemon ready";

    @TempDir
    Path directory;

    @Test
    void aJobInFlightAtAKillIsFoundAsInterrupted() throws IOException {
        Path temporary = Files.createDirectory(directory.resolve("tmp"));
        try (Tool daemon = serve("a", Card.STUCK);
                DaemonClient client = connect("a")) {
            daemon.awaitOutput(READY);
            Future<?> _ = client.proveAsync(named("cut", WireRequests.porep(1)));
            until(() -> client.jobs().getUnfinishedCount() == 1);
            client.prove(winning(1));
            Path log = Path.of(HistoryPlace.file(directory.resolve("cuzk4j"), address("a")) + "-wal");
            // Jobs are written in order, and a commit follows at once.
            client.prove(named("the-last-one", winning(2)));
            until(() -> new String(Files.readAllBytes(log), UTF_8)
                    .contains("completed winning-2k winning-post winningpost f01000 the-last-one"));
            daemon.signal("KILL");
            assertThat(daemon.exitStatus()).isEqualTo(128 + 9);
        }
        assertThat(temporary.toFile().list()).noneMatch(name -> name.contains("sqlite"));

        try (Tool daemon = serve("a", Card.SOUND);
                DaemonClient client = connect("a")) {
            daemon.awaitOutput(READY);
            JobList found =
                    client.jobs(ListJobsRequest.newBuilder().setSectorNumber(1).build());
            assertThat(stories(found)).containsExactly("cut INTERRUPTED");
            assertThat(found.getRecent(0).getMinerId()).isEqualTo(1000);
            assertThat(stories(client.jobs())).contains("winning-1 COMPLETED");
            assertThat(client.account().getProblemsList()).isEmpty();
        }
    }

    @Test
    void aFullDiskIsAProblemUntilItHasRoomAndTwoDaemonsKeepTheirJobsApart() throws IOException {
        String prlimit = Tool.find("prlimit");
        try (Tool daemon = serve("a", Card.SOUND);
                DaemonClient client = connect("a");
                Tool other = serve("b", Card.SOUND);
                DaemonClient toOther = connect("b")) {
            daemon.awaitOutput(READY);
            other.awaitOutput(READY);
            toOther.prove(window(9));
            client.prove(window(1));
            Tool.run(directory, "", List.of(prlimit, "--pid=" + daemon.process.pid(), "--fsize=8192:"));
            WireRequests.assertProves(client.prove(window(2)), window(2), directory);
            until(() -> client.account().getProblemsCount() > 0);
            ProblemReport problem = client.account().getProblems(0);
            assertThat(problem.getReason()).startsWith("the disk is full");
            assertThat(problem.getCritical()).isFalse();
            assertThat(stories(client.jobs())).containsExactly("wpost-2 COMPLETED", "wpost-1 COMPLETED");

            Tool.run(directory, "", List.of(prlimit, "--pid=" + daemon.process.pid(), "--fsize=unlimited:"));
            until(() -> client.account().getProblemsCount() == 0);
            assertThat(stories(toOther.jobs())).containsExactly("wpost-9 COMPLETED");
            assertThat(toOther.account().getProblemsList()).isEmpty();
        }
        try (TestDaemon next = inProcess()) {
            assertThat(stories(next.client.jobs())).containsExactly("wpost-2 COMPLETED", "wpost-1 COMPLETED");
        }
    }

    /** The first byte is part of SQLite's signature, and the other is the least version that may write. */
    @ParameterizedTest
    @CsvSource({"0, the file was damaged", "18, the file is read-only"})
    void aBadFileIsAWarningAndProvingGoesOn(int position, String reason) throws IOException {
        try (TestDaemon daemon = inProcess()) {
            daemon.client.prove(window(1));
        }
        Path file = HistoryPlace.file(directory.resolve("cuzk4j"), address("a"));
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] = 3;
        Files.write(file, bytes);

        try (TestDaemon daemon = inProcess()) {
            WireRequests.assertProves(daemon.client.prove(window(2)), window(2), directory);
            until(() -> daemon.client.account().getProblemsList().stream()
                    .anyMatch(problem -> problem.getReason().startsWith(reason)));
            assertThat(daemon.client.account().getProblemsList()).noneMatch(ProblemReport::getCritical);
            assertThat(stories(daemon.client.jobs())).startsWith("wpost-2 COMPLETED");
        }
    }

    @Test
    void aRestartKeepsEveryIdAndAttemptAndTheDamagedSectors() throws Exception {
        JsonNode before;
        try (TestDaemon daemon = inProcess()) {
            daemon.card.hold(Lane.BULK);
            Future<?> first = daemon.client.proveAsync(named("first", window(1)));
            until(() -> daemon.client.jobs().getUnfinishedCount() == 1);
            Future<?> joined = daemon.client.proveAsync(named(HOSTILE, window(1)));
            until(() -> search(daemon, "drop table").path("matching").asInt() == 1);
            assertThat(search(daemon, "").at("/jobs/0/place").asInt()).isEqualTo(1);
            daemon.card.release();
            get(first);
            get(joined);
            daemon.client.prove(named("late", window(1)));
            daemon.client.prove(named("bad", WireRequests.damagedWindow(2)));
            daemon.client.prove(named("bad", WireRequests.damagedWindow(2)));
            before = search(daemon, "").path("jobs");

            String serial = before.at("/0/serial").asText();
            assertThat(new ObjectMapper()
                            .readTree(daemon.http("/timeline?serial=" + serial).body())
                            .findValuesAsText("serial"))
                    .containsOnly(serial);
        }
        try (TestDaemon daemon = inProcess()) {
            JsonNode after = search(daemon, "").path("jobs");
            assertThat(after.findValuesAsText("job_id")).containsExactly("bad", "bad", "first");
            assertThat(after.findValues("serial")).doesNotHaveDuplicates().isEqualTo(before.findValues("serial"));
            assertThat(after.findValues("remarks")).isEqualTo(before.findValues("remarks"));
            assertThat(after.at("/2/ids")).map(JsonNode::asText).containsExactly("first", HOSTILE, "late");
            assertThat(after.at("/2/times/card").asDouble())
                    .isPositive()
                    .isCloseTo(before.at("/2/times/card").asDouble(), within(1e-6));
            assertThat(stories(daemon.client.jobs(
                            ListJobsRequest.newBuilder().setSectorNumber(1).build())))
                    .containsExactly("bad FAILED", "bad FAILED");
        }
    }

    @Test
    void aListThatFitsNoUrlIsPostedAndWhatIsTooLongIsRefusedByName() throws Exception {
        try (TestDaemon daemon = inProcess()) {
            daemon.client.prove(WireRequests.damagedWindow(1));
            String list =
                    IntStream.rangeClosed(1, 10_000).mapToObj(Integer::toString).collect(joining(", "));
            assertThat(search(daemon, list).path("matching").asInt()).isEqualTo(1);
            assertThat(List.of(
                            daemon.http("/jobs?q=" + "1,".repeat(2500)),
                            post(daemon, "/jobs", "q=0-10000"),
                            post(daemon, "/jobs", "q=" + "x".repeat(1 << 20)),
                            post(daemon, "/jobs?state=done", ""),
                            post(daemon, "/status", "")))
                    .map(reply -> reply.statusCode() + " " + reply.body().strip())
                    .containsExactly(
                            "414 the URL is too long; POST its parameters as a form",
                            "400 a search takes at most 10000 numbers",
                            "413 a search takes at most 256 KiB",
                            "400 state takes a list of these: waiting,running,completed,failed,cancelled,refused,interrupted",
                            "405 only GET is served, and POST for /jobs");
            assertThatThrownBy(() -> daemon.client.jobs(
                            ListJobsRequest.newBuilder().setSearch("0-10000").build()))
                    .hasMessageContaining("at most 10000 numbers");
            assertThat(new ObjectMapper()
                            .readTree(daemon.http("/jobs?since=3600&summary=1").body())
                            .at("/summary/0/failed")
                            .asInt())
                    .isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/var/lib/a:/var/lib/b, /state,   /var/lib/a",
        ",                      /state,   /state/cuzk4j",
        "'',                    relative, /home/u/.local/state/cuzk4j",
        ",                      ,         /home/u/.local/state/cuzk4j"
    })
    void theServicesDirectoryComesBeforeTheUsers(String service, String state, Path expected) {
        Map<String, String> environment = new HashMap<>(Map.of("HOME", "/home/u"));
        environment.put("STATE_DIRECTORY", service);
        environment.put("XDG_STATE_HOME", state);
        assertThat(HistoryPlace.directory(environment::get)).isEqualTo(expected);
    }

    /** A later release must find the file under the same name. The digits are zlib's CRC-32, lowest byte first. */
    @Test
    void theFileIsNamedAfterTheAddress() {
        assertThat(HistoryPlace.file(directory, Address.parse("unix:///run/curio/cuzk.sock")))
                .hasFileName("history-unix-run-curio-cuzk.sock-71aef25a.sqlite");
    }

    private Address address(String name) {
        return new Address.Unix(directory.resolve(name + ".sock"));
    }

    private Tool serve(String name, Card card) throws IOException {
        return new Tool(
                directory,
                Map.of(
                        "XDG_STATE_HOME",
                        directory.toString(),
                        "JDK_JAVA_OPTIONS",
                        "-Djava.io.tmpdir=" + Files.createDirectories(directory.resolve("tmp"))),
                FakeDaemonMain.command(directory, card, "daemon.listen=" + address(name), "logging.level=error"));
    }

    private DaemonClient connect(String name) {
        return DaemonClient.connect(address(name).toString());
    }

    /** With the history of the process "a". */
    private TestDaemon inProcess() throws IOException {
        return TestDaemon.ready(
                directory,
                Map.of(
                        "daemon.listen",
                        address("a").toString(),
                        "history.directory",
                        directory.resolve("cuzk4j").toString()));
    }

    private static List<String> stories(JobList jobs) {
        return jobs.getRecentList().stream()
                .map(job -> job.getJobId() + " " + job.getState())
                .toList();
    }

    private static JsonNode search(TestDaemon daemon, String words) throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(post(daemon, "/jobs", "q=" + URLEncoder.encode(words, UTF_8))
                        .body());
    }

    private static HttpResponse<String> post(TestDaemon daemon, String path, String form)
            throws IOException, InterruptedException {
        try (HttpClient http = HttpClient.newHttpClient()) {
            return http.send(
                    HttpRequest.newBuilder(daemon.url(path))
                            .POST(HttpRequest.BodyPublishers.ofString(form))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        }
    }
}
