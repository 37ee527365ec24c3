package cuzk4j.server;

import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.MIB;
import static cuzk4j.server.WireRequests.named;
import static cuzk4j.server.WireRequests.padded;
import static cuzk4j.server.WireRequests.porep;
import static cuzk4j.server.WireRequests.snap;
import static cuzk4j.server.WireRequests.window;
import static cuzk4j.server.WireRequests.winning;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.FailureCause;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.ProofOutcome;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeParameters;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.protocol.Address;
import cuzk4j.server.config.Config;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Daemons behind the shipped HAProxy configuration, in which only the addresses, the log and the user differ. */
@Tag("slow")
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

    private Tool balance(Ports... daemons) throws IOException {
        String config = Files.readString(Path.of(System.getProperty("cuzk4j.root"), "deploy/haproxy.cfg"))
                .replace("log /dev/log", "log stdout")
                .replaceAll("(user|group) haproxy", "")
                .replace("/run/haproxy", directory.toString())
                .replace("127.0.0.1:9820", frontend().toString());
        for (int index = 0; index < daemons.length; index++) {
            String example = "192.0.2." + (index + 1) + ":9820";
            config = config.replace(example + " check port 9821", example + " check port " + daemons[index].status())
                    .replace(example, daemons[index].grpc());
        }
        config = config.replaceAll(".*server gpu[%d-9].*".formatted(daemons.length + 1), "");
        Path file = Files.writeString(directory.resolve("haproxy.cfg"), config);
        Tool.run(directory, "", List.of(haproxy, "-c", "-dW", "-f", file.toString()));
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
            balancer.awaitOutput("Server snap/gpu1 is DOWN");
            second.card.release();
            second.assertProves(get(curio.proveAsync(snap(3))), snap(3));
            first.card.release();
            get(stopped);

            first.assertProves(get(answers.get(0)), requests.get(0));
            first.assertProves(get(answers.get(1)), requests.get(1));
            second.assertProves(get(curio.proveAsync(window(1))), window(1));
            assertThat(balancer.output()).contains("curio snap/gpu2").doesNotContain("unchecked/");
        }
    }

    /** The killed daemon is the only ready one for WindowPoSt: the second lacks that file, and the third is drained. */
    @Test
    void killingOneOfThreeDaemonsDropsNoTask() throws IOException {
        List<String> command = FakeDaemonMain.command(
                directory, FakeDaemonMain.Card.STUCK, "daemon.listen=127.0.0.1:0", "daemon.status_listen=127.0.0.1:0");
        try (Tool doomed = new Tool(directory, Map.of(), command);
                TestDaemon lacking = fromFiles("snap-2k winning-2k", new FakeCard(0).spec());
                TestDaemon drained = TestDaemon.ready(directory);
                Tool balancer = balance(ports(doomed), new Ports(lacking), new Ports(drained));
                DaemonClient direct = DaemonClient.connect(ports(doomed).grpc());
                DaemonClient client = DaemonClient.connect(frontend().toString())) {
            drained.time().skipWhile(drained.client::drain);
            for (String server : List.of("wpost/gpu2", "wpost/gpu3", "snap/gpu3", "winning/gpu3")) {
                balancer.awaitOutput("Server " + server + " is DOWN");
            }
            Curio curio = new Curio(client);
            List<Future<Integer>> cut = new ArrayList<>(List.of(curio.run(window(0))));
            until(() -> isRunning(direct));
            while (direct.jobs().getUnfinishedCount() < 2) {
                cut.add(curio.run(snap(cut.size())));
                until(() -> cut.getLast().isDone() || direct.jobs().getUnfinishedCount() == 2);
            }
            doomed.signal("STOP");
            List<Future<Integer>> winnings = List.of(curio.run(winning(1)), curio.run(winning(2)));
            until(() -> winnings.stream().anyMatch(Future::isDone));

            doomed.close();
            proveEachKind(client, 100);
            assertThat(winnings).map(Waiting::get).containsOnly(1);
            assertThat(List.of(cut.getFirst(), cut.getLast())).map(Waiting::get).containsOnly(2);
        }
    }

    /** As systemd's socket does in a restart, its gRPC port takes calls while its status port is closed. */
    @Test
    void aKindThatNoDaemonOffersGoesToOneThatMayBeRestarting() throws IOException {
        try (TestDaemon lacking = fromFiles("snap-2k winning-2k", new FakeCard(0).spec());
                TestDaemon restarting = TestDaemon.ready(directory);
                SocketChannel closed =
                        SocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                Tool balancer = balance(
                        new Ports(lacking),
                        new Ports(new Ports(restarting).grpc(), closed.socket().getLocalPort()));
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            balancer.awaitOutput("backend wpost has no server available");
            balancer.awaitOutput("Server healthy/gpu2 is DOWN");
            proveEachKind(curio, 10);
        }
    }

    /** The scheduler's tests have the times. No daemon has all the calls, and none has seen a PoSt. */
    @Test
    void aFirstWinningPostGetsAPlaceThatSealingHoldsOnThreeDaemons() throws IOException {
        try (TestDaemon first = TestDaemon.ready(directory);
                TestDaemon second = TestDaemon.ready(directory);
                TestDaemon third = TestDaemon.ready(directory);
                Tool _ = balance(new Ports(first), new Ports(second), new Ports(third));
                DaemonClient client = DaemonClient.connect(frontend().toString())) {
            List<TestDaemon> daemons = List.of(first, second, third);
            daemons.forEach(daemon -> daemon.card.hold(Lane.BULK));
            Curio curio = new Curio(client);
            List<Future<Integer>> backlog = IntStream.range(0, 15)
                    .mapToObj(seed -> curio.run(snap(seed)))
                    .toList();
            until(() -> daemons.stream()
                            .mapToInt(daemon -> daemon.client.jobs().getUnfinishedCount())
                            .sum()
                    == Curio.MAX_PENDING);
            assertThat(daemons).allMatch(daemon -> daemon.client.jobs().getUnfinishedCount() > 0);
            for (TestDaemon daemon : daemons) {
                var _ = daemon.daemon.engine().pause(false);
            }

            Future<Integer> post = curio.run(winning(1));
            until(() -> {
                daemons.forEach(daemon -> daemon.time().skip(Duration.ofMillis(50)));
                return post.isDone();
            });
            assertThat(get(post)).isOne();
            daemons.forEach(daemon -> daemon.client.resume());
            daemons.forEach(daemon -> daemon.card.release());
            assertThat(backlog).map(Waiting::get).contains(2);
        }
    }

    @Test
    void callsWaitWhileEveryDaemonIsLoading() throws IOException {
        FakeCard card = new FakeCard(0);
        card.freeze();
        try (TestDaemon loading = new TestDaemon(directory, card, Map.of());
                Tool balancer = balance(new Ports(loading), new Ports(loading));
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            balancer.awaitOutput("Server wpost/gpu1 is DOWN");
            balancer.awaitOutput("Server wpost/gpu2 is DOWN");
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
            balancer.awaitOutput("Server snap/gpu1 is DOWN");
            second.assertProves(get(curio.proveAsync(snap(1))), snap(1));
            second.assertProves(get(curio.proveAsync(snap(2))), snap(2));

            second.client.pause(false);
            balancer.awaitOutput("Server snap/gpu2 is DOWN");
            first.assertProves(get(curio.proveAsync(window(1))), window(1));
            balancer.awaitOutput("curio wpost/gpu");
            Future<AwaitProofResponse> held = curio.proveAsync(snap(3));
            until(() -> first.client.jobs().getUnfinishedCount()
                            + second.client.jobs().getUnfinishedCount()
                    == 1);
            first.client.resume();
            second.client.resume();
            first.assertProves(get(held), snap(3));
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

    /** The message's length takes from one to four bytes, and the id before the kind has any length. */
    @Test
    void aCallIsRoutedByItsKindWhateverItsSizeAndItsId() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory);
                Tool balancer = balance(new Ports(daemon));
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            List<String> expected = new ArrayList<>();
            for (SubmitProofRequest request : List.of(porep(1), snap(1), window(1), winning(1))) {
                SubmitProofRequest tiny = SubmitProofRequest.newBuilder()
                        .setProofKind(request.getProofKind())
                        .build();
                SubmitProofRequest small = named("\u0010\u0001".repeat(512), tiny);
                for (SubmitProofRequest shaped : List.of(tiny, small, padded(small, MIB / 2), padded(tiny, 70 * MIB))) {
                    assertThat(get(curio.attempt(shaped)).cause()).isEqualTo(FailureCause.INPUT);
                    expected.add(request.getRequestId().replace("-1", ""));
                }
            }
            until(() -> backends(balancer).size() == expected.size());
            assertThat(backends(balancer)).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void noSteeringPasses() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory);
                Tool _ = balance(new Ports(daemon));
                DaemonClient operator = DaemonClient.connect(frontend().toString())) {
            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> operator.pause(false),
                    operator::drain,
                    operator::resume,
                    operator::reload,
                    () -> operator.enable(0),
                    () -> operator.cancelJobs("a"),
                    () -> operator.cancel("a"),
                    () -> operator.evict("snap-2k"),
                    () -> operator.preload("snap-2k"))) {
                Waiting.assertRefused(call, Status.Code.PERMISSION_DENIED, "steer each daemon at its own address");
            }
            assertThat(operator.account().getHealth()).isEqualTo(DaemonStatus.Health.HEALTH_SERVING);
        }
    }

    /** Curio's retries have no pause, and WinningPoSt has none at all. So here every first attempt must succeed. */
    @Test
    void noTaskIsDroppedWhileOneDaemonCanProveIt() throws IOException {
        FakeCard failing = new FakeCard(0);
        Set<ProofKind> posts = Set.of(ProofKind.WINDOW_POST, ProofKind.WINNING_POST);
        try (TestDaemon lacking = fromFiles("snap-2k winning-2k", new FakeCard(0).spec());
                TestDaemon split =
                        fromFiles("snap-2k wpost-2k winning-2k", failing.spec(posts), new FakeCard(1).spec(posts));
                TestDaemon whole = fromFiles("snap-2k wpost-2k winning-2k", new FakeCard(0).spec());
                Tool balancer = balance(new Ports(lacking), new Ports(split), new Ports(whole));
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            balancer.awaitOutput("Server wpost/gpu1 is DOWN");
            balancer.awaitOutput("Server snap/gpu2 is DOWN");
            failing.failLoad(new DeviceException("fell off the bus", true));
            proveEachKind(curio, 10);
            split.awaitMetric("cuzk_card_up", 1);

            lacking.client.pause(false);
            balancer.awaitOutput("Server snap/gpu1 is DOWN");
            proveEachKind(curio, 20);
            lacking.client.resume();
            balancer.awaitOutput("Server snap/gpu1 is UP");

            // Only a drained daemon is left for WindowPoSt.
            split.client.drain();
            whole.daemon.close();
            proveEachKind(curio, 30);
        }
    }

    @Test
    void aRollingRestartFailsNoCall() throws IOException {
        try (TestDaemon first = TestDaemon.ready(directory);
                TestDaemon second = TestDaemon.ready(directory);
                Tool _ = balance(new Ports(first), new Ports(second));
                DaemonClient curio = DaemonClient.connect(frontend().toString())) {
            first.card.hold(Lane.BULK);
            List<CompletableFuture<ProofOutcome>> calls = new ArrayList<>();
            until(() -> calls.add(curio.attempt(snap(calls.size())))
                    && first.client.jobs().getUnfinishedCount() > 1);
            CompletableFuture<Void> drained =
                    CompletableFuture.runAsync(first.client::drain, Thread::startVirtualThread);
            until(() -> first.health() == ServingStatus.NOT_SERVING);
            assertThat(drained).isNotDone();
            first.card.release();

            CompletableFuture<Void> stopped = drained.thenRun(first.daemon::close);
            until(() -> calls.add(curio.attempt(snap(calls.size())))
                    && get(calls.getLast()).proved()
                    && stopped.isDone());
            get(stopped);
            assertThat(calls).allMatch(call -> get(call).proved());
        }
    }

    private TestDaemon fromFiles(String circuits, CardSpec... cards) throws IOException {
        Path folder = Files.createTempDirectory(directory, "parameters");
        Pattern.compile(" ").splitAsStream(circuits).forEach(id -> FakeParameters.write(folder, CircuitId.parse(id)));
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of()));
        TestDaemon daemon = new TestDaemon(
                folder,
                new FakeCard(0),
                config,
                () -> new Engine(config.engine(), List.of(cards), ParameterStore.testFiles(List.of(folder))));
        daemon.daemon.awaitReady();
        return daemon;
    }

    private static void proveEachKind(DaemonClient curio, int firstSeed) {
        for (int seed = firstSeed; seed < firstSeed + 3; seed++) {
            for (SubmitProofRequest request : List.of(snap(seed), window(seed), winning(seed))) {
                ProofOutcome outcome = get(curio.attempt(request));
                assertThat(outcome.proved()).as(outcome.reason()).isTrue();
            }
        }
    }

    /** Where the log says that the calls went. */
    private static List<String> backends(Tool balancer) throws IOException {
        return Pattern.compile(" curio (\\w+)/gpu")
                .matcher(balancer.output())
                .results()
                .map(match -> Objects.requireNonNull(match.group(1)))
                .toList();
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
