package cuzk4j.server;

import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.MIB;
import static cuzk4j.server.WireRequests.window;
import static cuzk4j.server.WireRequests.winning;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import cuzk.control.v1.ListJobsRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.protocol.Address;
import cuzk4j.server.socket.ConnectionLimits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Callers that leave things open are cut off. Meanwhile Curio's WindowPoSt waits, and no PoSt may be lost. */
@Tag("slow")
class PeerLimitsTest {
    private final List<RawCaller> callers = new ArrayList<>();
    private TestDaemon daemon;
    private Future<AwaitProofResponse> waiting;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        daemon = TestDaemon.ready(directory);
        daemon.card.hold(Lane.BULK);
        waiting = daemon.client.proveAsync(window(1));
        until(() -> daemon.client.jobs().getUnfinishedCount() == 1);
    }

    @AfterEach
    void noPostWasLost() throws IOException {
        try (TestDaemon open = daemon;
                DaemonClient newcomer =
                        DaemonClient.connect(open.daemon.address().toString())) {
            open.assertProves(get(newcomer.proveAsync(winning(1))), winning(1));
            open.card.release();
            open.assertProves(get(waiting), window(1));
            for (RawCaller caller : callers) {
                caller.close();
            }
        }
    }

    /** Each connection alone is within gRPC's own limit of calls. */
    @ParameterizedTest
    @CsvSource({
        "grpc.health.v1.Health/Watch, true",
        "grpc.health.v1.Health/Check, false",
        "cuzk.v1.ProvingEngine/Prove, false"
    })
    void callsThatNeverEndAreBoundedOverAllConnections(String method, boolean withRequest) throws IOException {
        for (int i = 0; i < 3; i++) {
            RawCaller caller = connect();
            repeat(7000, () -> {
                int stream = caller.open(method);
                if (withRequest) {
                    caller.finish(stream, ByteString.EMPTY);
                }
            });
        }
        callers.getFirst().awaitHangUp();
    }

    @Test
    void answersThatAreNeverReadAreBounded() throws IOException {
        for (int i = 0; i < 200; i++) {
            get(daemon.client.attempt(WireRequests.named(i + "x".repeat(1000), WireRequests.damagedWindow(1))));
        }
        ListJobsRequest all = ListJobsRequest.newBuilder().setLimit(1000).build();
        assertThat(2400L * daemon.client.jobs(all).getSerializedSize()).isGreaterThan(ConnectionLimits.MOST_BYTES);

        RawCaller caller = connect();
        repeat(2400, () -> caller.finish(caller.open("cuzk4j.v1.Control/ListJobs"), all.toByteString()));
        caller.awaitHangUp();
    }

    @Test
    void bytesBeyondARequestAreBounded() throws IOException {
        RawCaller caller = connect();
        // A request for the job "a", and then the start of a second message.
        byte[] data = Arrays.copyOf(new byte[] {0, 0, 0, 0, 3, 10, 1, 'a', 0, 0, 1, 0, 0}, 16_000);
        repeat(6000, () -> caller.send(caller.open("cuzk.v1.ProvingEngine/AwaitProof"), data));
        caller.awaitHangUp();
    }

    @Test
    void theOldestIdleConnectionMakesWayForANewOne() throws IOException {
        for (int i = 0; i < ConnectionLimits.MOST_CONNECTIONS + 50; i++) {
            connect();
        }
        callers.getFirst().awaitHangUp();
    }

    /** Each has a call that is still arriving, so by its use none would be closed before Curio's, which is the oldest. */
    @Test
    void aPeerWithManyBusyConnectionsLosesItsOwn() throws IOException {
        for (int i = 1; i < ConnectionLimits.MOST_CONNECTIONS; i++) {
            callers.add(
                    new RawCaller(daemon.daemon.address(), InetAddress.ofLiteral("127.0.0.2")).beginProve(200 * MIB));
        }
        daemon.awaitMetric("cuzk_uploads_waiting", ConnectionLimits.MOST_CONNECTIONS - 2);
        connect();
        callers.getFirst().awaitHangUp();
    }

    /** More than WinningPoSt's buffer, its line and its count of open calls would hold. */
    @Test
    void stalledUploadsThatClaimToBeWinningPostsAreAheadOfNoRealOne() throws IOException {
        RawCaller caller = connect();
        SubmitProofRequest claim = winning(2);
        repeat(9000, () -> caller.beginProve(MIB / 2, claim));
        caller.finish(caller.open("grpc.health.v1.Health/Check"), ByteString.EMPTY);
        caller.awaitAnswer();

        daemon.assertProves(WireRequests.padded(winning(3), MIB / 2));
        repeat(9000, () -> caller.beginProve(MIB / 2, claim));
        caller.awaitHangUp();
    }

    @Test
    void connectionsThatNeverSendAByteShutNobodyOutOfEitherPort() throws Exception {
        List<Socket> silent = new ArrayList<>();
        try {
            for (Address port : List.of(
                    daemon.daemon.address(), daemon.daemon.monitor().address().orElseThrow())) {
                for (int i = 0; i < 2 * ConnectionLimits.MOST_CONNECTIONS; i++) {
                    silent.add(new Socket(InetAddress.getLoopbackAddress(), ((Address.Tcp) port).port()));
                }
            }
            assertThat(daemon.http("/health/winning").statusCode()).isEqualTo(200);
            try (DaemonClient newcomer =
                    DaemonClient.connect(daemon.daemon.address().toString())) {
                daemon.assertProves(get(newcomer.proveAsync(winning(2))), winning(2));
            }
        } finally {
            for (Socket socket : silent) {
                socket.close();
            }
        }
    }

    private RawCaller connect() throws IOException {
        callers.add(new RawCaller(daemon.daemon.address()));
        return callers.getLast();
    }

    private interface Call {
        void make() throws IOException;
    }

    private static void repeat(int times, Call call) throws IOException {
        try {
            for (int i = 0; i < times; i++) {
                call.make();
            }
        } catch (SocketException cutOff) {
            // The tests wait for this.
        }
    }
}
