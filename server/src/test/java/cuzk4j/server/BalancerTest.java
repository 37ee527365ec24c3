package cuzk4j.server;

import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.snap;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.protocol.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two daemons behind the shipped HAProxy configuration, in which only the addresses, the log and the user differ. */
class BalancerTest {
    private final String haproxy = Tool.find("haproxy");

    @TempDir
    Path directory;

    private record Ports(String grpc, int status) {
        Ports(TestDaemon daemon) {
            this(
                    daemon.daemon.address().toString(),
                    ((Address.Tcp) daemon.daemon.monitor().address().orElseThrow()).port());
        }
    }

    private Path frontend() {
        return directory.resolve("frontend.sock");
    }

    private Tool balance(Ports first, Ports second) throws IOException {
        String config = Files.readString(Path.of(System.getProperty("cuzk4j.root"), "deploy/haproxy.cfg"))
                .replace("log /dev/log", "log stdout")
                .replaceAll("(user|group) haproxy", "")
                .replace("/run/haproxy", directory.toString())
                .replace("127.0.0.1:9820", frontend().toString())
                .replace("192.0.2.1:9820 port 9821", first.grpc() + " port " + first.status())
                .replace("192.0.2.2:9820 port 9821", second.grpc() + " port " + second.status())
                .replace("192.0.2.1:9820", first.grpc())
                .replace("192.0.2.2:9820", second.grpc());
        assertThat(config).doesNotContain("192.0.2.");
        Path file = Files.writeString(directory.resolve("haproxy.cfg"), config);
        Tool tool = new Tool(directory, Map.of(), List.of(haproxy, "-db", "-f", file.toString()));
        until(() -> Files.exists(frontend()));
        return tool;
    }

    @Test
    void stoppingOneDaemonInOrderLosesNoJob() throws IOException {
        try (TestDaemon first = TestDaemon.ready(directory);
                TestDaemon second = TestDaemon.ready(directory);
                Tool balancer = balance(new Ports(first), new Ports(second));
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            first.card.hold(Lane.BULK);
            second.card.hold(Lane.BULK);
            List<SubmitProofRequest> requests = List.of(WireRequests.padded(snap(1), 5 * WireRequests.MIB), snap(2));
            Future<AwaitProofResponse> large = curio.proveAsync(requests.get(0));
            until(() -> isRunning(first.client) || isRunning(second.client));
            List<Future<AwaitProofResponse>> answers = List.of(large, curio.proveAsync(requests.get(1)));
            first.awaitMetric("cuzk_running_jobs", 1);
            second.awaitMetric("cuzk_running_jobs", 1);

            Future<Void> stopped = CompletableFuture.runAsync(first.daemon::close, Thread::startVirtualThread);
            balancer.awaitOutput("ready/gpu1 is DOWN");
            second.card.release();
            second.assertProves(get(curio.proveAsync(snap(3))), snap(3));
            first.card.release();
            get(stopped);

            first.assertProves(get(answers.get(0)), requests.get(0));
            first.assertProves(get(answers.get(1)), requests.get(1));
            second.assertProves(get(curio.proveAsync(window(1))), window(1));
            assertThat(balancer.output()).contains("curio ready/gpu2").doesNotContain("loading/");
        }
    }

    @Test
    void killingOneDaemonFailsOnlyItsCallsWhoseRetriesSucceed() throws IOException {
        List<String> command = FakeDaemonMain.command(
                directory, FakeDaemonMain.Card.STUCK, "daemon.listen=127.0.0.1:0", "daemon.status_listen=127.0.0.1:0");
        try (Tool doomed = new Tool(directory, Map.of(), command);
                TestDaemon survivor = TestDaemon.ready(directory);
                Tool _ = balance(ports(doomed), new Ports(survivor));
                DaemonClient direct = DaemonClient.connect(ports(doomed).grpc());
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            survivor.card.hold(Lane.BULK);
            Future<AwaitProofResponse> earlier = curio.proveAsync(window(0));
            until(() -> isRunning(direct) || isRunning(survivor.client));
            List<Future<AwaitProofResponse>> answers = List.of(earlier, curio.proveAsync(window(1)));
            until(() -> isRunning(direct) && isRunning(survivor.client));
            int spared = survivor.client.status().getGpus(0).getCurrentJobId().equals("wpost-0") ? 0 : 1;

            doomed.close();
            assertThatThrownBy(() -> get(answers.get(1 - spared))).hasMessageContaining("DaemonException");
            Future<AwaitProofResponse> retry = curio.proveAsync(window(1 - spared));
            survivor.card.release();

            survivor.assertProves(get(answers.get(spared)), window(spared));
            survivor.assertProves(get(retry), window(1 - spared));
        }
    }

    @Test
    void callsWaitWhileEveryDaemonIsLoading() throws IOException {
        FakeCard card = new FakeCard(0);
        card.freeze();
        try (TestDaemon loading = new TestDaemon(directory, card, Map.of());
                Tool balancer = balance(new Ports(loading), new Ports(loading));
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            balancer.awaitOutput("has no server available");
            Future<AwaitProofResponse> held = curio.proveAsync(window(1));
            loading.awaitMetric("cuzk_unfinished_jobs", 1);
            card.release();

            loading.assertProves(get(held), window(1));
        }
    }

    @Test
    void aPausedDaemonGetsCallsOnlyWhenNoOtherIsReady() throws IOException {
        try (TestDaemon first = TestDaemon.ready(directory);
                TestDaemon second = TestDaemon.ready(directory);
                Tool balancer = balance(new Ports(first), new Ports(second));
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            first.client.pause(false);
            balancer.awaitOutput("ready/gpu1 is DOWN");
            second.assertProves(get(curio.proveAsync(snap(1))), snap(1));
            second.assertProves(get(curio.proveAsync(snap(2))), snap(2));

            second.client.pause(false);
            balancer.awaitOutput("ready/gpu2 is DOWN");
            first.assertProves(get(curio.proveAsync(window(1))), window(1));
            balancer.awaitOutput("curio paused/gpu");
        }
    }

    @Test
    void aWinningPostOvertakesAnUploadThatADaemonKeepsWaiting() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory);
                Tool _ = balance(new Ports(daemon), new Ports(daemon));
                DaemonClient curio = DaemonClient.connect(frontend().toString());
                RawCaller _ = daemon.occupy(256 * WireRequests.MIB)) {
            Future<AwaitProofResponse> waiting = curio.proveAsync(WireRequests.padded(snap(1), 51 * WireRequests.MIB));
            daemon.awaitMetric("cuzk_uploads_waiting", 1);

            daemon.assertProves(get(curio.proveAsync(WireRequests.winning(1))), WireRequests.winning(1));
            assertThat(waiting).isNotDone();
        }
    }

    private static boolean isRunning(DaemonClient daemon) {
        return !daemon.status().getGpus(0).getCurrentJobId().isEmpty();
    }

    private static Ports ports(Tool daemon) throws IOException {
        daemon.awaitOutput("cuzk-daemon ready");
        return new Ports(find(daemon, "serving on (\\S+)"), Integer.parseInt(find(daemon, "http://127.0.0.1:(\\d+)")));
    }

    private static String find(Tool daemon, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(daemon.output())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
