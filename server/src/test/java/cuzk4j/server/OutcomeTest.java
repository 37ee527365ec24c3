package cuzk4j.server;

import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.snap;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk.control.v1.FailureCause;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.OlderDaemonException;
import cuzk4j.client.ProofOutcome;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.server.config.Config;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a caller tells a fault of its input from one that will pass. */
class OutcomeTest {
    @TempDir
    Path directory;

    private static FailureCause cause(DaemonClient client, SubmitProofRequest request) {
        return get(client.attempt(request)).cause();
    }

    @Test
    void everyFaultOfTheInputIsNamedSo() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            assertThat(List.of(
                            WireRequests.damagedWindow(1),
                            snap(1).toBuilder().clearVanillaProofs().build(),
                            snap(1).toBuilder().clearProofKind().build(),
                            WireRequests.named("x".repeat(1025), snap(1))))
                    .map(request -> cause(daemon.client, request))
                    .containsOnly(FailureCause.INPUT);
            ProofOutcome proved = get(daemon.client.attempt(window(1)));
            assertThat(proved.proof())
                    .isEqualTo(daemon.client.prove(window(1)).getProof())
                    .hasSize(192);
        }
    }

    @Test
    void aFullQueueAndAMissingCardPass() throws IOException {
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of("scheduler.max_queued_jobs", "1")));
        FakeCard card = new FakeCard(0);
        try (TestDaemon daemon = new TestDaemon(
                directory,
                card,
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false),
                        List.of(card.spec(Set.of(ProofKind.SNAP))),
                        ParameterStore.seeded(directory, 1)))) {
            daemon.daemon.awaitReady();
            assertThat(cause(daemon.client, window(1))).isEqualTo(FailureCause.CARD);

            card.hold(Lane.BULK);
            daemon.stub().submitProof(snap(1));
            assertThat(cause(daemon.client, snap(2))).isEqualTo(FailureCause.OVERLOADED);
        }
    }

    @Test
    void oneClientOutlivesItsDaemonsAbsence() throws IOException {
        String socket = directory.resolve("cuzk.sock").toString();
        try (DaemonClient client = DaemonClient.connect(socket)) {
            ProofOutcome away = get(client.attempt(snap(1)));
            assertThat(away.cause()).isEqualTo(FailureCause.FAILURE_CAUSE_UNSPECIFIED);
            assertThat(away.reason()).contains("no such socket");

            try (TestDaemon _ = TestDaemon.ready(directory, Map.of("daemon.listen", socket))) {
                until(() -> get(client.attempt(snap(1))).proved());
            }
        }
    }

    @Test
    void cancellingAnAttemptLeavesItsJob() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("scheduler.cancel_grace", "0"))) {
            daemon.card.hold(Lane.BULK);
            Future<ProofOutcome> attempt = daemon.client.attempt(snap(1));
            daemon.awaitMetric("cuzk_unfinished_jobs", 1);

            attempt.cancel(false);

            daemon.awaitMetric("cuzk_requests_total{outcome=\"cancelled\"", 1);
        }
    }

    @Test
    void aDaemonWithOnlyCuzksServiceIsToldApart() throws IOException {
        Server older = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(new ProvingEngineGrpc.ProvingEngineImplBase() {
                    @Override
                    public void prove(ProveRequest request, StreamObserver<ProveResponse> caller) {
                        caller.onNext(ProveResponse.newBuilder()
                                .setResult(AwaitProofResponse.newBuilder().setStatus(AwaitProofResponse.Status.FAILED))
                                .build());
                        caller.onCompleted();
                    }
                })
                .build()
                .start();
        try (DaemonClient client = DaemonClient.connect("127.0.0.1:" + older.getPort())) {
            assertThatThrownBy(client::daemonStatus).isInstanceOf(OlderDaemonException.class);
            assertThat(cause(client, snap(1))).isEqualTo(FailureCause.INTERNAL);
        } finally {
            older.shutdownNow();
        }
    }
}
