package cuzk4j.server;

import static cuzk4j.server.Waiting.assertRefused;
import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import cuzk.control.v1.FailureCause;
import cuzk.trace.v1.GetTraceRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.ProofOutcome;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.protocol.Address;
import cuzk4j.server.config.Config;
import io.grpc.Status.Code;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** The daemon on all interfaces, as in cuzk's example. A caller that uses this host's own network address is a stranger. */
class StrangersTest {
    @TempDir
    Path directory;

    private String ownAddress;

    @BeforeEach
    void findOwnAddress() throws IOException {
        ownAddress = NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> address instanceof Inet4Address && !address.isLoopbackAddress())
                .map(InetAddress::getHostAddress)
                .findFirst()
                .orElseGet(() -> abort("this host has only loopback"));
    }

    @Test
    void aStrangerProvesButNeitherSteersNorSeesOtherJobs() throws IOException {
        try (TestDaemon daemon = start("");
                DaemonClient operator = connect(daemon, "127.0.0.1");
                DaemonClient stranger = connect(daemon, ownAddress)) {
            daemon.assertProves(stranger.prove(window(1)), window(1));
            for (ThrowingCallable steering : List.<ThrowingCallable>of(
                    () -> stranger.pause(false),
                    stranger::resume,
                    stranger::reload,
                    stranger::jobs,
                    () -> stranger.enable(0),
                    () -> stranger.cancelJobs("wpost-2"),
                    () -> stranger.cancelSector(1000, 1),
                    () -> stranger.preload("snap-2k"),
                    () -> stranger.evict("wpost-2k"),
                    () -> stranger.trace(GetTraceRequest.getDefaultInstance()))) {
                assertRefused(steering, Code.PERMISSION_DENIED, ownAddress + " may ask for proofs, but may not");
            }

            get(operator.attempt(WireRequests.named("secret-failed", WireRequests.damagedWindow(1))));
            daemon.card.hold(Lane.BULK);
            var _ = operator.attempt(WireRequests.named("secret-running", window(2)));
            until(() -> operator.status().toString().contains("secret-running"));
            assertThat(operator.daemonStatus().toString()).contains("secret-failed", "secret-running");
            assertThat(List.of(stranger.daemonStatus(), stranger.status(), stranger.metrics()))
                    .allSatisfy(answer -> assertThat(answer.toString()).doesNotContain("secret"));
            assertThat(stranger.account().getCapabilitiesList())
                    .isEqualTo(operator.account().getCapabilitiesList());
            assertThat(stranger.account().getProblemsCount()).isPositive();
        }
    }

    @Test
    void aStrangerCancelsOnlyWhatItAloneHasSent() throws IOException {
        try (TestDaemon daemon = start("");
                DaemonClient curio = connect(daemon, "127.0.0.1");
                DaemonClient stranger = connect(daemon, ownAddress)) {
            daemon.card.hold(Lane.BULK);
            Future<AwaitProofResponse> curios = curio.proveAsync(window(1));
            Future<ProofOutcome> own = stranger.attempt(window(2));
            until(() -> curio.jobs().getUnfinishedCount() == 2);
            assertThat(stranger.cancel("wpost-1")).isFalse();

            var _ = stranger.attempt(window(1));
            until(() -> curio.daemonStatus().getKindsList().stream().anyMatch(kind -> kind.getJoined() > 0));
            assertThat(stranger.cancel("wpost-1")).isFalse();
            assertThat(stranger.cancel("wpost-2")).isTrue();

            assertThat(get(own).cause()).isEqualTo(FailureCause.CANCELLED);
            daemon.card.release();
            daemon.assertProves(get(curios), window(1));
        }
    }

    @Test
    void aListedAddressSteersAndTheLogNamesWhoDid() throws IOException {
        Path socket = directory.resolve("cuzk.sock");
        Logger access = (Logger) LoggerFactory.getLogger("cuzk4j.server.rpc");
        access.setLevel(Level.INFO);
        try (LogLines log = new LogLines();
                TestDaemon daemon = start("daemon.allow = ['" + ownAddress + "']");
                DaemonClient listed = connect(daemon, ownAddress);
                TestDaemon local = TestDaemon.ready(directory, Map.of("daemon.listen", socket.toString()))) {
            listed.pause(false);
            local.client.resume();

            assertThat(log.lines)
                    .contains(
                            "INFO " + ownAddress + " calls Pause",
                            "INFO uid %s (pid %d) on the Unix socket calls Resume"
                                    .formatted(
                                            Files.getAttribute(socket, "unix:uid"),
                                            ProcessHandle.current().pid()));
        } finally {
            access.setLevel(null);
        }
    }

    @Test
    void anEmptiedFileKeepsTheAllowListUntilItIsLiftedByName() throws IOException {
        try (TestDaemon daemon = start("daemon.allow = ['127.0.0.1']");
                DaemonClient operator = connect(daemon, "127.0.0.1");
                DaemonClient stranger = connect(daemon, ownAddress)) {
            Files.writeString(directory.resolve("cuzk.toml"), "");
            assertThat(operator.reload().getWarningsList()).anyMatch(text -> text.contains("daemon.allow is gone"));
            assertThat(operator.daemonStatus().getConfig().getNeedsRestartList())
                    .contains("daemon.allow");
            assertRefused(stranger::status, Code.PERMISSION_DENIED, "allow-list");

            Files.writeString(directory.resolve("cuzk.toml"), "daemon.allow = []");
            assertThat(operator.reload().getAppliedList()).containsExactly("daemon.allow");
            daemon.assertProves(stranger.prove(window(1)), window(1));
            assertRefused(stranger::resume, Code.PERMISSION_DENIED, "may not call Resume");

            Files.writeString(directory.resolve("cuzk.toml"), "");
            assertThat(operator.reload().getNeedsRestartList()).isEmpty();
        }
    }

    private TestDaemon start(String settings) throws IOException {
        Path file = Files.writeString(directory.resolve("cuzk.toml"), settings);
        Config config = Config.load(file, TestDaemon.onLoopback(Map.of("daemon.listen", "0.0.0.0:0")));
        TestDaemon daemon = new TestDaemon(directory, new FakeCard(0), config);
        daemon.daemon.awaitReady();
        return daemon;
    }

    private static DaemonClient connect(TestDaemon daemon, String host) {
        return DaemonClient.connect(host + ":" + ((Address.Tcp) daemon.daemon.address()).port());
    }
}
