package cuzk4j.server;

import static cuzk4j.server.Waiting.assertRefused;
import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.named;
import static cuzk4j.server.WireRequests.window;
import static cuzk4j.server.WireRequests.winning;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.QueueStatus;
import cuzk.v1.SRSStatus;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.groth16.backend.Lane;
import io.grpc.Status.Code;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServiceResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The eight calls, as a client sees them. */
class ServiceTest {
    @TempDir
    Path directory;

    private static AwaitProofResponse await(TestDaemon daemon, String jobId, long timeoutMs) {
        return daemon.stub()
                .awaitProof(AwaitProofRequest.newBuilder()
                        .setJobId(jobId)
                        .setTimeoutMs(timeoutMs)
                        .build());
    }

    @Test
    void provesEveryKindOverAUnixSocket() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.listen", directory + "/run/cuzk.sock"))) {
            List.of(WireRequests.porep(1), WireRequests.snap(1), window(1), winning(1))
                    .forEach(daemon::assertProves);

            assertThat(daemon.client.prove(window(1)).getJobId()).isEqualTo("wpost-1");
            assertThat(daemon.client.prove(named("", window(2))).getJobId()).isNotEmpty();
            assertThat(daemon.client.status().getTotalProofsCompleted()).isEqualTo(5);
        }
    }

    @Test
    void aSubmittedJobCanBeAwaitedWithATimeoutOrCancelled() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.hold(Lane.BULK);
            String kept = daemon.stub().submitProof(window(1)).getJobId();
            assertThat(daemon.stub().submitProof(window(2)).getQueuePosition()).isEqualTo(1);

            assertThat(await(daemon, kept, 20).getStatus()).isEqualTo(AwaitProofResponse.Status.TIMEOUT);
            assertThat(daemon.client.cancel("wpost-2")).isTrue();
            assertThat(await(daemon, "wpost-2", 0).getStatus()).isEqualTo(AwaitProofResponse.Status.CANCELLED);
            daemon.card.release();
            daemon.assertProves(await(daemon, kept, -1), window(1));
            assertThat(daemon.client.cancel(kept)).isFalse();
            assertRefused(() -> await(daemon, "unknown", 0), Code.NOT_FOUND, "unknown");
        }
    }

    @Test
    void oneIdWithTwoContentsGivesEachCallerItsOwnProof() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.hold(Lane.BULK);
            List<SubmitProofRequest> requests =
                    List.of(named("deadline", window(1)), named("deadline", window(2)), named("other", window(1)));
            List<CompletableFuture<AwaitProofResponse>> answers =
                    requests.stream().map(daemon.client::proveAsync).toList();
            daemon.awaitMetric("cuzk_requests_total{outcome=\"joined\"", 1);
            daemon.card.release();

            for (int i = 0; i < requests.size(); i++) {
                daemon.assertProves(get(answers.get(i)), requests.get(i));
            }
            assertThat(daemon.card.count(FakeCard.Work.QUOTIENT)).isEqualTo(2);
        }
    }

    @Test
    void everyJobIdThatSubmitGivesCanBeAwaited() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            for (int seed = 0; seed < 2; seed++) {
                SubmitProofRequest request = WireRequests.named("\u00e9".repeat(512), window(seed));
                String jobId = daemon.stub().submitProof(request).getJobId();

                daemon.assertProves(
                        daemon.stub()
                                .awaitProof(AwaitProofRequest.newBuilder()
                                        .setJobId(jobId)
                                        .build()),
                        request);
            }
        }
    }

    @Test
    void aJobIsCancelledAfterItsCallerHasGone() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("scheduler.cancel_grace", "50ms"))) {
            daemon.card.hold(Lane.BULK);
            try (DaemonClient leaving =
                    DaemonClient.connect(daemon.daemon.address().toString())) {
                Future<AwaitProofResponse> call = leaving.proveAsync(window(1));
                daemon.awaitMetric("cuzk_running_jobs", 1);
                assertThat(call).isNotDone();
            }

            daemon.awaitMetric("cuzk_requests_total{outcome=\"cancelled\"", 1);
        }
    }

    @Test
    void aRetryWithinTheGraceTimeRejoinsTheJob() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.hold(Lane.BULK);
            Future<ProveResponse> dropped = daemon.futureStub().prove(WireRequests.prove(window(1)));
            daemon.awaitMetric("cuzk_running_jobs", 1);
            dropped.cancel(true);
            Future<AwaitProofResponse> retry = daemon.client.proveAsync(window(1));
            daemon.awaitMetric("cuzk_requests_total{outcome=\"joined\"", 1);
            daemon.card.release();

            daemon.assertProves(get(retry), window(1));
            assertThat(daemon.card.count(FakeCard.Work.QUOTIENT)).isEqualTo(1);
        }
    }

    @Test
    void statusShowsTheCardTheQueueAndTheParameters() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.hold(Lane.BULK);
            daemon.stub().submitProof(window(1));
            until(() -> daemon.client.status().getGpus(0).getCurrentJobId().equals("wpost-1"));

            GetStatusResponse status = daemon.client.status();

            assertThat(status.getGpusList()).singleElement().satisfies(card -> {
                assertThat(card.getCurrentProofKind()).isEqualTo("window-post");
                assertThat(card.getVramTotalBytes()).isEqualTo(80L << 30);
                assertThat(card.getVramFreeBytes()).isEqualTo((80L << 30) - daemon.card.deviceBytes());
            });
            assertThat(status.getLoadedSrsList())
                    .containsExactly(SRSStatus.newBuilder()
                            .setCircuitId("wpost-2k")
                            .setSizeBytes(daemon.card.deviceBytes())
                            .setRefCount(1)
                            .build());
            assertThat(status.getQueuesList())
                    .hasSize(4)
                    .contains(QueueStatus.newBuilder()
                            .setProofKind("window-post")
                            .setInProgress(1)
                            .build());
            assertThat(status.getPinnedMemoryBytes()).isPositive().isEqualTo(daemon.card.hostBytes());
            assertThat(status.getPinnedMemoryLimitBytes()).isEqualTo(16L << 30);
        }
    }

    @Test
    void parametersAreLoadedAndEvictedOnRequest() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            assertThat(daemon.client.preload("wpost-2k").getAlreadyLoaded()).isFalse();
            assertThat(daemon.client.preload("wpost-2k").getAlreadyLoaded()).isTrue();

            assertThat(daemon.client.evict("wpost-2k").getFreedBytes()).isGreaterThanOrEqualTo(1 << 20);
            assertThat(daemon.card.deviceBytes()).isZero();
            assertThat(daemon.client.evict("wpost-2k").getWasLoaded()).isFalse();
            assertThat(daemon.client.status().getLoadedSrsList()).isEmpty();
            assertRefused(() -> daemon.client.preload("wpost-3k"), Code.INVALID_ARGUMENT, "3k");
        }
    }

    @Test
    void badInputFailsOneCallAndTheDaemonGoesOn() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            SubmitProofRequest shortRandomness = window(1).toBuilder()
                    .setRandomness(ByteString.copyFromUtf8("short"))
                    .build();
            AwaitProofResponse failed = daemon.client.prove(shortRandomness);

            assertThat(failed.getStatus()).isEqualTo(AwaitProofResponse.Status.FAILED);
            assertThat(failed.getErrorMessage()).contains("randomness");
            assertRefused(
                    () -> daemon.stub().prove(ProveRequest.getDefaultInstance()), Code.INVALID_ARGUMENT, "submit");
            assertRefused(
                    () -> daemon.client.prove(
                            window(1).toBuilder().setProofKindValue(9).build()),
                    Code.INVALID_ARGUMENT,
                    "proof_kind is 9");
            assertRefused(
                    () -> daemon.client.prove(named("x".repeat(1025), window(1))), Code.INVALID_ARGUMENT, "request_id");
            daemon.assertProves(window(1));
            assertThat(daemon.client.status().getTotalProofsFailed()).isEqualTo(1);
        }
    }

    @Test
    void reflectionDescribesTheServices() throws Exception {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            var call = ServerReflectionGrpc.newBlockingV2Stub(daemon.client.channel())
                    .serverReflectionInfo();
            call.write(ServerReflectionRequest.newBuilder().setListServices("").build());
            assertThat(call.read().getListServicesResponse().getServiceList())
                    .map(ServiceResponse::getName)
                    .contains("cuzk.v1.ProvingEngine", "grpc.health.v1.Health");

            call.write(ServerReflectionRequest.newBuilder()
                    .setFileContainingSymbol("cuzk.v1.ProvingEngine")
                    .build());
            assertThat(call.read()
                            .getFileDescriptorResponse()
                            .getFileDescriptorProto(0)
                            .toStringUtf8())
                    .contains("vanilla_proofs");
        }
    }
}
