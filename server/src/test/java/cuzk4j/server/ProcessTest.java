package cuzk4j.server;

import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.v1.AwaitProofResponse;
import cuzk4j.server.FakeDaemonMain.Card;
import cuzk4j.server.client.DaemonClient;
import cuzk4j.server.config.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The daemon as its supervisor sees it. */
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
            daemon.awaitOutput(READY + "unix://" + socket() + " (cuzk4j " + Release.version() + ", pid "
                    + daemon.process.pid() + ")");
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

    /** The shell stands in for systemd: it keeps the socket, and starts the daemon again after a clean exit. */
    @Test
    void aRestartOnSystemdsSocketFailsNoPost() throws Exception {
        String twice = "start() { sh -c 'export LISTEN_PID=$$; exec \"$@\"' - \"$@\"; }; start \"$@\" && start \"$@\"";
        List<String> command = new ArrayList<>(
                List.of(Tool.find("systemd-socket-activate"), "--listen=" + socket(), "sh", "-c", twice, "-"));
        command.addAll(FakeDaemonMain.command(directory, Card.SOUND, "daemon.listen=" + directory + "/unused.sock"));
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
            assertThat(directory.resolve("unused.sock")).doesNotExist();
        }
    }
}
