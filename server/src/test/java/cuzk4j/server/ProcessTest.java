package cuzk4j.server;

import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.control.v1.Capability;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.FailureCause;
import cuzk.control.v1.ProblemReport;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.ProofOutcome;
import cuzk4j.server.FakeDaemonMain.Card;
import cuzk4j.server.config.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The daemon as its supervisor sees it. */
@Tag("slow")
class ProcessTest {
    private static final String READY = "cuzk-daemon ready, serving on ";

    @TempDir
    Path directory;

    private Path socket() {
        return directory.resolve("cuzk.sock");
    }

    @Test
    void sigtermEndsTheDaemonWithStatusZero() throws IOException {
        List<String> command = FakeDaemonMain.command(
                directory, Card.SOUND, "daemon.listen=" + socket(), "logging.timeline=true", "logging.level=debug");
        try (Tool daemon = new Tool(directory, Map.of("RUST_LOG", "error"), command);
                DaemonClient client = DaemonClient.connect(socket().toString())) {
            daemon.awaitOutput(READY + "unix://" + socket() + " (cuzk4j " + Release.version() + ", commit "
                    + Release.commit() + ", pid " + daemon.process.pid() + ")");
            WireRequests.assertProves(client.prove(window(1)), window(1), directory);
            daemon.awaitOutput(",GPU_END,wpost-1,");

            daemon.process.destroy();

            assertThat(daemon.exitStatus()).isZero();
            assertThat(socket()).doesNotExist();
            assertThat(daemon.output().lines().filter(line -> !line.matches("(TIMELINE,|CUZK_TIMING: ).*")))
                    .as("RUST_LOG hides all but the ready line")
                    .hasSize(1);
        }
    }

    @Test
    void aDaemonWithNoDescriptorsLeftIsUnavailableAndBlamesNoFile() throws IOException {
        String prlimit = Tool.find("prlimit");
        List<String> command = FakeDaemonMain.command(directory, Card.WATCHED, "daemon.listen=" + socket());
        try (Tool daemon = new Tool(directory, Map.of(), command);
                DaemonClient client = DaemonClient.connect(socket().toString())) {
            daemon.awaitOutput(READY);
            // Here each class is a file, so those that report a problem are loaded first.
            client.pause(false);
            assertThat(client.account().getProblemsList()).hasSize(1);
            assertThat(client.metrics()).contains("cuzk_ready 1");
            client.resume();

            Tool.run(directory, "", List.of(prlimit, "--pid=" + daemon.process.pid(), "--nofile=3:"));
            until(() -> client.account().getHealth() == DaemonStatus.Health.HEALTH_UNAVAILABLE);
            DaemonStatus status = client.account();
            assertThat(status.getProblemsList())
                    .map(ProblemReport::getTitle)
                    .containsExactly("No file descriptors are left");
            assertThat(status.getCapabilitiesList()).noneMatch(Capability::getReady);
            assertThat(client.metrics()).contains("cuzk_ready 0");

            Tool.run(directory, "", List.of(prlimit, "--pid=" + daemon.process.pid(), "--nofile=1024:"));
            until(() -> client.account().getProblemsCount() == 0);
        }
    }

    @Test
    void aDaemonWithNoWorkingCardExitsWithAFailure() throws IOException {
        List<String> command =
                FakeDaemonMain.command(directory, Card.WRONG, "daemon.listen=" + socket(), "logging.format=json");
        try (Tool daemon = new Tool(directory, Map.of(), command)) {
            assertThat(daemon.exitStatus()).isEqualTo(1);
            assertThat(daemon.output()).contains("no working card").doesNotContain(READY);
            assertThat(daemon.output().lines())
                    .allSatisfy(
                            line -> assertThat(new ObjectMapper().readTree(line).has("level"))
                                    .isTrue());
            assertThat(socket()).doesNotExist();
        }
    }

    /** The second run inherits the signal as ignored. */
    @ParameterizedTest
    @ValueSource(strings = {"env", "nohup"})
    void sighupReloadsAndNeverStops(String wrapper) throws IOException {
        Path file = Files.writeString(directory.resolve("cuzk.toml"), "");
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.addAll(FakeDaemonMain.command(directory, Card.SOUND, "daemon.listen=" + socket()));
        try (Tool daemon = new Tool(directory, Map.of(), command);
                DaemonClient client = DaemonClient.connect(socket().toString())) {
            daemon.awaitOutput(READY);

            Files.writeString(file, "[logging]\nformat = 'jason'");
            daemon.signal("HUP");
            daemon.awaitOutput("the reload changed nothing: " + file + ":2: logging.format");
            Files.writeString(file, "[logging]\nformat = 'json'");
            daemon.signal("HUP");
            daemon.awaitOutput("\"message\":\"reloaded: applied logging.format\"");

            WireRequests.assertProves(client.prove(window(1)), window(1), directory);
        }
    }

    @Test
    void aStandardErrorThatNobodyReadsDelaysNeitherAnswersNorTheStop() throws IOException {
        List<String> command =
                FakeDaemonMain.command(directory, Card.SOUND, "daemon.listen=" + socket(), "logging.timeline=true");
        Process daemon = new ProcessBuilder(command).start();
        try (DaemonClient client = DaemonClient.connect(socket().toString())) {
            until(() -> get(client.attempt(window(0))).proved());
            // Each of these is logged with its id, whose characters are spelled out in six bytes each.
            SubmitProofRequest noisy = WireRequests.named("\u0001".repeat(1000), WireRequests.damagedWindow(1));
            until(() -> {
                assertThat(get(client.attempt(noisy)).cause()).isEqualTo(FailureCause.INPUT);
                return client.daemonStatus().getLogLinesLost() > 0;
            });

            WireRequests.assertProves(get(client.proveAsync(window(1))), window(1), directory);
            // Process.destroy would close the pipe.
            daemon.toHandle().destroy();
            assertThat(get(daemon.onExit()).exitValue()).isZero();
        } finally {
            daemon.destroyForcibly();
        }
    }

    @Test
    void aRemovedSocketOfSystemdsIsReported() throws IOException {
        List<String> command = new ArrayList<>(List.of(Tool.find("systemd-socket-activate"), "--listen=" + socket()));
        command.addAll(FakeDaemonMain.command(directory, Card.SOUND));
        try (Tool daemon = new Tool(directory, Map.of(), command);
                DaemonClient client = DaemonClient.connect(socket().toString())) {
            until(() -> get(client.attempt(window(0))).proved());
            daemon.awaitOutput(READY);
            assertThat(client.daemonStatus().getProblem()).isEmpty();

            Files.delete(socket());

            daemon.awaitOutput("systemctl restart cuzk4j.socket");
            assertThat(client.daemonStatus().getProblem()).contains("new callers cannot connect");
        }
    }

    @Test
    void onSystemdsSocketNewCallersAreTakenWhileAnOldPostFinishes() throws IOException {
        List<String> command = new ArrayList<>(List.of(Tool.find("systemd-socket-activate"), "--listen=" + socket()));
        command.addAll(FakeDaemonMain.command(directory, Card.STUCK, "daemon.drain_timeout=0"));
        try (Tool daemon = new Tool(directory, Map.of(), command);
                DaemonClient old = DaemonClient.connect(socket().toString())) {
            daemon.awaitOutput("Listening on");
            Future<ProofOutcome> stuck = old.attempt(window(0));
            Future<ProofOutcome> sealing = old.attempt(WireRequests.snap(0));
            daemon.awaitOutput(READY);
            until(() -> old.jobs().getUnfinishedCount() == 2);

            daemon.process.destroy();
            until(() -> old.jobs().getUnfinishedCount() == 1);
            try (DaemonClient newcomer = DaemonClient.connect(socket().toString())) {
                WireRequests.assertProves(
                        get(newcomer.proveAsync(WireRequests.winning(1))), WireRequests.winning(1), directory);
                assertThat(newcomer.cancelJobs("wpost-0")).hasSize(1);
            }

            assertThat(get(stuck).cause()).isEqualTo(FailureCause.CANCELLED);
            assertThat(get(sealing).cause()).isEqualTo(FailureCause.SHUTDOWN);
            assertThat(daemon.exitStatus()).isZero();
        }
    }

    /** The shell stands in for systemd: it keeps the socket, and starts the daemon again after a clean exit. */
    @Test
    void aRestartOnSystemdsSocketFailsNoPost() throws Exception {
        String twice = "start() { sh -c 'export LISTEN_PID=$$; exec \"$@\"' - \"$@\"; }; start \"$@\" && start \"$@\"";
        List<String> command = new ArrayList<>(
                List.of(Tool.find("systemd-socket-activate"), "--listen=" + socket(), "sh", "-c", twice, "-"));
        command.addAll(FakeDaemonMain.command(directory, Card.SOUND));
        try (Tool systemd = new Tool(directory, Map.of(), command);
                DaemonClient client = DaemonClient.connect(socket().toString())) {
            until(() -> Files.exists(socket()));
            List<Future<AwaitProofResponse>> answers = new ArrayList<>(List.of(client.proveAsync(window(0))));
            get(answers.getFirst());
            systemd.awaitOutput(READY + "unix://" + socket());

            systemd.process.children().forEach(ProcessHandle::destroy);
            until(() -> {
                Thread.sleep(20);
                answers.add(client.proveAsync(window(answers.size() % 4)));
                return systemd.output().indexOf(READY) < systemd.output().lastIndexOf(READY);
            });

            assertThat(answers).allMatch(answer -> get(answer).getStatus() == AwaitProofResponse.Status.COMPLETED);
        }
    }
}
