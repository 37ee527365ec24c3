package cuzk4j.server;

import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.window;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk.v1.AwaitProofResponse;
import cuzk4j.client.DaemonClient;
import cuzk4j.server.FakeDaemonMain.Card;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A configuration with a TCP address, as in Curio's guide, under the socket unit. */
@Tag("slow")
class SocketUnitTest {
    private static final String READY = "cuzk-daemon ready";
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @TempDir
    Path directory;

    @Test
    void callsToEitherAddressWaitThroughARestartAndACrash() throws Exception {
        int port = freePort();
        try (Tool systemd = supervise(port)) {
            systemd.awaitOutput(READY + ", serving on unix://" + unitSocket() + " and 127.0.0.1:" + port);

            for (Consumer<ProcessHandle> end :
                    List.<Consumer<ProcessHandle>>of(ProcessHandle::destroy, ProcessHandle::destroyForcibly)) {
                long starts = starts(systemd);
                ProcessHandle daemon = systemd.process.children().findAny().orElseThrow();
                end.accept(daemon);
                until(() -> {
                    new Socket(LOOPBACK, port).close();
                    return !daemon.isAlive();
                });
                try (DaemonClient tcp = DaemonClient.connect("127.0.0.1:" + port);
                        DaemonClient unix = DaemonClient.connect(unitSocket().toString())) {
                    List<Future<AwaitProofResponse>> answers =
                            List.of(tcp.proveAsync(window(1)), unix.proveAsync(window(1)));
                    answers.forEach(answer -> WireRequests.assertProves(get(answer), window(1), directory));
                }
                until(() -> starts(systemd) == starts + 1);
            }
        }
    }

    @Test
    void aPortInUseIsReportedUntilItIsFreeAndAnOldOneIsGivenUp() throws Exception {
        int old = freePort();
        try (Tool systemd = supervise(old);
                DaemonClient unix = DaemonClient.connect(unitSocket().toString())) {
            systemd.awaitOutput(READY);
            int port;
            try (ServerSocket cuzk = new ServerSocket(0, 1, LOOPBACK)) {
                port = cuzk.getLocalPort();
                configure(port);
                systemd.process.children().forEach(ProcessHandle::destroyForcibly);
                until(() -> starts(systemd) == 2);

                assertThat(unix.daemonStatus().getProblem()).contains("127.0.0.1:" + port, "already in use");
                assertThatThrownBy(() -> new Socket(LOOPBACK, old).close()).isInstanceOf(ConnectException.class);
            }

            until(() -> unix.daemonStatus().getProblem().isEmpty());
            try (DaemonClient tcp = DaemonClient.connect("127.0.0.1:" + port)) {
                WireRequests.assertProves(tcp.prove(window(1)), window(1), directory);
            }
        }
    }

    @Test
    void aUnitThatHasTheConfiguredPortStandsForIt() throws IOException {
        int port = freePort();
        List<String> command = new ArrayList<>(List.of(
                Tool.find("systemd-socket-activate"), "--listen=" + unitSocket(), "--listen=127.0.0.1:" + port));
        command.addAll(FakeDaemonMain.command(directory, Card.SOUND, "daemon.listen=0.0.0.0:" + port));
        try (Tool daemon = new Tool(directory, Map.of(), command);
                DaemonClient tcp = DaemonClient.connect("127.0.0.1:" + port)) {
            until(() -> get(tcp.attempt(window(0))).proved());
            daemon.awaitOutput(READY);

            assertThat(tcp.daemonStatus().getProblem()).isEmpty();
            assertThat(daemon.output()).doesNotContain("0.0.0.0");
        }
    }

    @Test
    void theServiceUnitLetsTheDaemonUseTheStore() throws IOException {
        assertThat(Files.readAllLines(Path.of(System.getProperty("cuzk4j.root"), "packaging/systemd/cuzk4j.service")))
                .contains("NotifyAccess=main")
                .anyMatch(line -> line.matches("FileDescriptorStoreMax=[1-9]"));
    }

    private Tool supervise(int port) throws Exception {
        configure(port);
        Path script =
                Path.of(requireNonNull(getClass().getResource("supervisor.py")).toURI());
        List<String> command = new ArrayList<>(
                List.of(Tool.find("python3"), script.toString(), unitSocket().toString()));
        command.addAll(FakeDaemonMain.command(directory, Card.SOUND));
        return new Tool(directory, Map.of(), command);
    }

    private void configure(int port) throws IOException {
        Files.writeString(directory.resolve("cuzk.toml"), "[daemon]\nlisten = \"127.0.0.1:" + port + "\"\n");
    }

    private Path unitSocket() {
        return directory.resolve("cuzk.sock");
    }

    private static long starts(Tool systemd) throws IOException {
        return Pattern.compile(READY).matcher(systemd.output()).results().count();
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
            return free.getLocalPort();
        }
    }
}
