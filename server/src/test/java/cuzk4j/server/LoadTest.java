package cuzk4j.server;

import static cuzk4j.server.Waiting.assertRefused;
import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.WireRequests.MIB;
import static cuzk4j.server.WireRequests.padded;
import static cuzk4j.server.WireRequests.snap;
import static cuzk4j.server.WireRequests.window;
import static cuzk4j.server.WireRequests.winning;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.groth16.backend.Lane;
import io.grpc.Status.Code;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large requests, many of them, and callers that hang. */
@Tag("slow")
class LoadTest {
    @TempDir
    Path directory;

    private static List<Future<AwaitProofResponse>> send(DaemonClient client, int count, SubmitProofRequest request) {
        return Stream.<Future<AwaitProofResponse>>generate(() -> client.proveAsync(request))
                .limit(count)
                .toList();
    }

    @Test
    void postGetsThroughOnAConnectionWhoseTenPorepsWait() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.receive_buffer", "12MiB"))) {
            SubmitProofRequest porep = padded(WireRequests.porep(1), 5 * MIB);
            List<Future<AwaitProofResponse>> poreps;
            try (RawCaller _ = daemon.occupy(12 * MIB)) {
                poreps = send(daemon.client, 10, porep);
                daemon.awaitMetric("cuzk_uploads_waiting", 10);

                daemon.assertProves(winning(1));
                daemon.assertProves(padded(window(1), 59 * MIB));
                assertThat(poreps).noneMatch(Future::isDone);
                daemon.awaitMetric("cuzk_receiving_bytes", 12 * MIB);
            }

            poreps.forEach(answer -> daemon.assertProves(get(answer), porep));
            daemon.awaitMetric("cuzk_receiving_bytes", 0);
        }
    }

    @Test
    void eightCuriosWithTenCallsEachAllGetThrough() throws IOException {
        List<DaemonClient> curios = new ArrayList<>();
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.receive_buffer", "5MiB"))) {
            daemon.card.hold(Lane.BULK);
            List<Future<AwaitProofResponse>> answers = new ArrayList<>();
            for (int node = 0; node < 8; node++) {
                curios.add(DaemonClient.connect(daemon.daemon.address().toString()));
                answers.addAll(send(curios.getLast(), 10, padded(snap(node), 2 * MIB)));
            }
            Waiting.until(() -> {
                assertThat(daemon.metric("cuzk_receiving_bytes")).isLessThanOrEqualTo(5 * MIB);
                return daemon.metric("cuzk_requests_total{outcome=\"joined\"") == 72;
            });
            daemon.awaitMetric("cuzk_receiving_bytes", 0);
            daemon.card.release();

            assertThat(answers).allMatch(answer -> get(answer).getStatus() == AwaitProofResponse.Status.COMPLETED);
        } finally {
            curios.forEach(DaemonClient::close);
        }
    }

    @Test
    void postIsNotRefusedWhenTheLineForSealingIsFull() throws IOException {
        Map<String, String> small = Map.of("daemon.receive_buffer", "2MiB", "daemon.max_waiting_uploads", "1");
        try (TestDaemon daemon = TestDaemon.ready(directory, small);
                RawCaller _ = daemon.occupy(2 * MIB)) {
            Future<?> waiting = daemon.futureStub().prove(WireRequests.prove(padded(snap(1), 2 * MIB)));
            daemon.awaitMetric("cuzk_uploads_waiting", 1);

            assertRefused(
                    () -> daemon.client.prove(padded(snap(2), 2 * MIB)),
                    Code.RESOURCE_EXHAUSTED,
                    "max_waiting_uploads");
            send(daemon.client, 3, padded(window(1), 2 * MIB))
                    .forEach(answer -> daemon.assertProves(get(answer), window(1)));
            waiting.cancel(true);
            daemon.awaitMetric("cuzk_uploads_waiting", 0);
        }
    }

    @Test
    void onlySealingIsRefusedWhenTheQueueIsFull() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("scheduler.max_queued_jobs", "1"))) {
            daemon.card.hold(Lane.BULK);
            daemon.stub().submitProof(window(1));

            assertRefused(() -> daemon.client.prove(snap(1)), Code.RESOURCE_EXHAUSTED, "queue");
            assertRefused(() -> daemon.stub().submitProof(snap(1)), Code.RESOURCE_EXHAUSTED, "queue");
            daemon.assertProves(winning(1));
        }
    }

    @Test
    void anOversizedRequestIsRefusedFromItsFirstBytes() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory);
                RawCaller oversized = new RawCaller(daemon.daemon.address()).beginProve(256 * MIB + 1);
                RawCaller _ = daemon.occupy(256 * MIB)) {
            assertThat(oversized.awaitAnswer()).contains("the limit is 268435456");
            assertRefused(() -> daemon.client.cancel("x".repeat(2 * MIB)), Code.RESOURCE_EXHAUSTED, "the limit is");
        }
    }

    @Test
    void countlessEntriesAndNestingAreRefused() throws IOException {
        SubmitProofRequest countless = window(1).toBuilder()
                .addAllVanillaProofs(Collections.nCopies(70_000, ByteString.EMPTY))
                .build();
        UnknownFieldSet.Field group = UnknownFieldSet.Field.newBuilder()
                .addGroup(UnknownFieldSet.getDefaultInstance())
                .build();
        SubmitProofRequest nested = window(1).toBuilder()
                .setUnknownFields(
                        UnknownFieldSet.newBuilder().addField(999, group).build())
                .build();
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            assertRefused(() -> daemon.client.prove(countless), Code.INVALID_ARGUMENT, "more than 65536");
            assertRefused(() -> daemon.client.prove(nested), Code.INVALID_ARGUMENT, "nested");
        }
    }

    private static SubmitProofRequest crowdedWinning(int entries) {
        return winning(1).toBuilder()
                .clearVanillaProofs()
                .addAllVanillaProofs(Collections.nCopies(entries, ByteString.EMPTY))
                .build();
    }

    /** They claim to be WinningPoSts, and share the real one's connection. Most have few entries, to save time. */
    @Test
    void thousandsOfSmallCallsWithCountlessEntriesAreAnsweredOnAFewThreads() throws IOException {
        Map<String, String> settings = Map.of(
                "memory.total_budget", "4GiB", "daemon.receive_buffer", "12MiB", "daemon.max_waiting_uploads", "3000");
        try (TestDaemon daemon = TestDaemon.ready(directory, settings)) {
            List<Future<AwaitProofResponse>> answers = new ArrayList<>();
            try (RawCaller _ = daemon.occupy(12 * MIB)) {
                answers.addAll(send(daemon.client, 50, crowdedWinning(60_000)));
                answers.addAll(send(daemon.client, 2950, crowdedWinning(200)));
                daemon.awaitMetric("cuzk_uploads_waiting", 3000);
                daemon.assertProves(winning(1));
            }
            daemon.assertProves(winning(2));

            assertThat(answers).allMatch(answer -> get(answer).getStatus() == AwaitProofResponse.Status.FAILED);
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("grpc-call"))
                    .hasSizeLessThanOrEqualTo(20);
            daemon.awaitMetric("cuzk_receiving_bytes", 0);
        }
    }

    @Test
    void aSmallRequestCountsAgainstItsRoom() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.receive_buffer", "2MiB"))) {
            Future<AwaitProofResponse> small;
            try (RawCaller _ = daemon.occupy(2 * MIB)) {
                small = daemon.client.proveAsync(snap(1));
                daemon.awaitMetric("cuzk_uploads_waiting", 1);
            }
            daemon.assertProves(get(small), snap(1));
        }
    }

    /** A budget of 64 MiB leaves 16 places in WindowPoSt's line. */
    @Test
    void theLineForWindowPostHasABoundToo() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("memory.total_budget", "64MiB"));
                RawCaller _ = new RawCaller(daemon.daemon.address()).beginProve(4 * MIB, window(0))) {
            daemon.awaitMetric("cuzk_receiving_bytes", 4 * MIB);
            assertThat(send(daemon.client, 16, window(1))).hasSize(16);
            daemon.awaitMetric("cuzk_uploads_waiting", 16);

            assertRefused(() -> daemon.client.prove(window(1)), Code.RESOURCE_EXHAUSTED, "16 WindowPoSts already wait");
            assertThat(daemon.metric("cuzk_requests_total{outcome=\"refused\",proof_kind=\"window_post\"}"))
                    .isOne();
            assertThat(daemon.client.account().getProblems(0).getReason()).contains("16 WindowPoSts", "wpost-1");
            assertThat(daemon.client.jobs().getUploadsWaiting()).isEqualTo(16);
            daemon.assertProves(winning(1));
        }
    }

    @Test
    void aDrainWaitsForARequestThatIsStillBeingSent() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            Future<AwaitProofResponse> slow;
            Future<Void> drained;
            try (RawCaller _ = daemon.occupy(256 * MIB)) {
                slow = daemon.client.proveAsync(padded(snap(1), MIB));
                daemon.awaitMetric("cuzk_uploads_waiting", 1);
                drained = CompletableFuture.runAsync(daemon.client::drain, Thread::startVirtualThread);
                daemon.awaitMetric("cuzk_sealing_paused", 1);
                // The engine's own drain knows nothing of that request.
                Future<Void> engineDrained = daemon.daemon.engine().drainSealing();
                daemon.time().skipUntil(engineDrained::isDone);
                get(engineDrained);
                assertThat(drained).isNotDone();
            }
            get(drained);

            assertThat(daemon.metric("cuzk_proofs_completed_total")).isOne();
            daemon.assertProves(get(slow), snap(1));
        }
    }

    @Test
    void anOversizedUploadIsRefusedAndOneWhoseCallerLeavesIsCancelled() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            try (RawCaller huge = new RawCaller(daemon.daemon.address()).beginProve(257 * MIB, window(1))) {
                huge.awaitAnswer();
            }
            try (RawCaller _ = new RawCaller(daemon.daemon.address()).beginProve(MIB, window(2))) {
                daemon.awaitMetric("cuzk_receiving_bytes", MIB);
            }
            daemon.awaitMetric("cuzk_requests_total", 2);

            assertThat(daemon.client.jobs().getRecentList())
                    .map(job -> job.getJobId() + " " + job.getState())
                    .containsExactly("wpost-2 CANCELLED", "wpost-1 REFUSED");
            assertThat(daemon.metric("cuzk_failures_total")).isZero();
        }
    }

    @Test
    void anUploadThatTricklesLosesItsRoomToAWindowPost() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.keepalive", "3s"));
                RawCaller trickle = new RawCaller(daemon.daemon.address()).beginProve(256 * MIB, window(0))) {
            daemon.awaitMetric("cuzk_receiving_bytes", 256 * MIB);
            Future<AwaitProofResponse> post = daemon.client.proveAsync(padded(window(1), 2 * MIB));
            Waiting.until(() -> {
                trickle.sendOneMoreByte();
                return post.isDone();
            });

            daemon.assertProves(get(post), window(1));
            assertThat(trickle.awaitAnswer()).contains("too slowly");
        }
    }

    @Test
    void aSilentClientIsPingedAndThenDropped() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.keepalive", "200ms"));
                RawCaller silent = new RawCaller(daemon.daemon.address())) {
            assertThat(silent.awaitHangUp()).contains(RawCaller.PING);
        }
    }

    @Test
    void anUploadThatStopsLosesItsRoom() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.keepalive", "3s"));
                RawCaller stalled = new RawCaller(daemon.daemon.address()).beginProve(256 * MIB)) {
            assertThat(stalled.awaitAnswer()).contains("stopped sending");
            assertThat(daemon.metric("cuzk_requests_total{outcome=\"refused\"")).isOne();
            daemon.awaitMetric("cuzk_receiving_bytes", 0);
        }
    }
}
