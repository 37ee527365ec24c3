package cuzk4j.server;

import static cuzk4j.server.Waiting.assertRefused;
import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.snap;
import static cuzk4j.server.WireRequests.window;
import static cuzk4j.server.WireRequests.winning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.FailureCause;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.ProofOutcome;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.server.config.Config;
import io.grpc.ConnectivityState;
import io.grpc.Status.Code;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starting and stopping, within this process. */
@Tag("slow")
class LifecycleTest {
    @TempDir
    Path directory;

    private static Future<Void> beginStop(TestDaemon daemon) {
        Future<Void> stopped = CompletableFuture.runAsync(daemon.daemon::close, Thread::startVirtualThread);
        until(() -> daemon.http("/health").body().equals("draining\n"));
        return stopped;
    }

    @Test
    void earlyCallsAreHeldUntilTheCardIsReady() throws Exception {
        FakeCard card = new FakeCard(0);
        card.freeze();
        try (TestDaemon daemon = new TestDaemon(directory, card, Map.of())) {
            Future<AwaitProofResponse> early = daemon.client.proveAsync(winning(1));
            daemon.awaitMetric("cuzk_unfinished_jobs", 1);
            assertThat(daemon.health()).isEqualTo(ServingStatus.NOT_SERVING);
            assertThat(daemon.http("/health").statusCode()).isEqualTo(503);

            card.release();
            daemon.daemon.awaitReady();

            daemon.assertProves(get(early), winning(1));
            assertThat(daemon.health()).isEqualTo(ServingStatus.SERVING);
            assertThat(daemon.http("/health").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void connectionsAreTakenWhileTheCardsAreStillBeingFound() throws IOException {
        Path socket = directory.resolve("cuzk.sock");
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of("daemon.listen", socket.toString())));
        FakeCard card = new FakeCard(0);
        List<Future<AwaitProofResponse>> early = new ArrayList<>();
        try (DaemonClient client = DaemonClient.connect(socket.toString());
                TestDaemon daemon = new TestDaemon(directory, card, config, () -> {
                    early.add(client.proveAsync(winning(1)));
                    until(() -> client.channel().getState(false) == ConnectivityState.READY);
                    return TestDaemon.engine(config, card, directory);
                })) {
            daemon.assertProves(get(early.getFirst()), winning(1));
        }
    }

    @Test
    void aStartThatFailsAnswersTheCallsItHeldAndRemovesItsSocket() {
        Path socket = directory.resolve("cuzk.sock");
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of("daemon.listen", socket.toString())));
        List<Future<ProofOutcome>> early = new ArrayList<>();
        try (DaemonClient client = DaemonClient.connect(socket.toString())) {
            assertThatThrownBy(() -> Daemon.start(config, () -> {
                        early.add(client.attempt(winning(1)));
                        until(() -> client.channel().getState(false) == ConnectivityState.READY);
                        throw new IllegalStateException("no driver");
                    }))
                    .hasMessage("no driver");

            assertThat(get(early.getFirst()).cause()).isEqualTo(FailureCause.FAILURE_CAUSE_UNSPECIFIED);
            assertThat(socket).doesNotExist();
        }
    }

    @Test
    void withNothingToServeTheDaemonIsReadyButNotHealthy() throws IOException {
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of()));
        FakeCard card = new FakeCard(0);
        try (TestDaemon daemon = new TestDaemon(
                directory,
                card,
                config,
                () -> new Engine(config.engine(), List.of(card.spec()), ParameterStore.official(List.of(directory))))) {
            daemon.daemon.awaitReady();

            assertThat(daemon.health()).isEqualTo(ServingStatus.NOT_SERVING);
            assertThat(daemon.health(ProvingEngineGrpc.SERVICE_NAME)).isEqualTo(ServingStatus.NOT_SERVING);
            DaemonStatus status = daemon.client.daemonStatus();
            assertThat(status.getProblem()).isEqualTo("no circuit can be served");
            assertThat(status.getCircuitsList())
                    .hasSize(4)
                    .allMatch(circuit -> circuit.getUnavailable().contains(".params"));
            assertThat(get(daemon.client.attempt(snap(1))).cause()).isEqualTo(FailureCause.PARAMETERS);
        }
    }

    @Test
    void aDrainFinishesRunningWorkServesPostAndHoldsNewSealingUntilTheEnd() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.hold(Lane.BULK);
            Future<AwaitProofResponse> running = daemon.client.proveAsync(snap(1));
            daemon.awaitMetric("cuzk_running_jobs", 1);
            Future<Void> stopped = beginStop(daemon);
            Future<ProofOutcome> late = daemon.client.attempt(snap(2));
            daemon.awaitMetric("cuzk_requests_total{outcome=\"refused\"", 1);

            assertThat(daemon.health()).isEqualTo(ServingStatus.NOT_SERVING);
            daemon.assertProves(winning(1));
            assertRefused(() -> daemon.stub().submitProof(snap(3)), Code.UNAVAILABLE, "shutting down");
            assertThat(late).isNotDone();
            daemon.card.release();

            daemon.assertProves(get(running), snap(1));
            assertThat(get(late).cause()).isEqualTo(FailureCause.SHUTDOWN);
            get(stopped);
            assertThat(daemon.card.isOpen()).isFalse();
        }
    }

    @Test
    void afterTheDrainTimeoutSealingIsAnsweredAndPostStillFinishes() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.drain_timeout", "100ms"))) {
            daemon.card.hold(Lane.BULK);
            Future<AwaitProofResponse> sealing = daemon.client.proveAsync(snap(1));
            Future<AwaitProofResponse> post = daemon.client.proveAsync(window(1));
            daemon.awaitMetric("cuzk_unfinished_jobs", 2);
            Future<Void> stopped = beginStop(daemon);

            assertRefused(() -> get(sealing), Code.UNAVAILABLE, "send it again");
            daemon.card.release();
            daemon.assertProves(get(post), window(1));
            get(stopped);
        }
    }

    @Test
    void aStoppedDaemonLeavesNoThread() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.assertProves(window(1));
        }

        until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread ->
                        thread.getName().matches("(engine-|daemon-|grpc-(io|call|client)|HTTP-Dispatcher).*")));
    }
}
