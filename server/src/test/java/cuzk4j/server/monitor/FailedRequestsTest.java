package cuzk4j.server.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import cuzk.v1.ProofKind;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Ticket;
import cuzk4j.protocol.RequestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens when the memory for kept requests is in use, or the disk is stuck. */
class FailedRequestsTest {
    private final ExecutorService writer = Executors.newSingleThreadExecutor();

    @TempDir
    Path directory;

    private FailedRequests withMemory(int bytes) {
        return withMemory(bytes, Duration.ofMinutes(1));
    }

    private FailedRequests withMemory(int bytes, Duration timeout) {
        return new FailedRequests(new RequestFolder(directory, 1 << 20), bytes, writer, timeout);
    }

    private static SubmitProofRequest request(ProofKind kind, String content) {
        return SubmitProofRequest.newBuilder()
                .setProofKind(kind)
                .addVanillaProofs(ByteString.copyFromUtf8(content))
                .build();
    }

    private static Ticket ticket() {
        return new Ticket("job", 0, new CompletableFuture<>(), new CompletableFuture<>(), () -> {});
    }

    private static void fail(Ticket ticket) {
        ticket.result().complete(Results.of("job", 1, new Failure(Failure.Cause.INPUT, "damaged")));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    @Test
    void aPostThatFailsLateIsSavedWithoutMemoryAndOneThatSucceedsLeavesNothing() throws IOException {
        SubmitProofRequest damaged = request(ProofKind.WINDOW_POST_PARTITION, "damaged");
        Ticket bad = ticket();
        Ticket good = ticket();
        try (FailedRequests requests = withMemory(0)) {
            var badRoom = requests.watch(damaged, bad, bad.result());
            var goodRoom = requests.watch(request(ProofKind.WINDOW_POST_PARTITION, "sound"), good, good.result());
            bad.released().complete(null);
            good.released().complete(null);
            CompletableFuture.allOf(badRoom, goodRoom).join();
            fail(bad);
            good.result().complete(Results.of("job", 1, null));
        }
        assertThat(files()).hasSize(1);
        assertThat(RequestFiles.read(files().getFirst())).isEqualTo(damaged);
    }

    @Test
    void badInputForSealingIsSavedWithoutMemory() throws IOException {
        Ticket ticket = ticket();
        try (FailedRequests requests = withMemory(0)) {
            var room = requests.watch(request(ProofKind.SNAP_DEALS_UPDATE, "bad"), ticket, ticket.result());
            fail(ticket);
            ticket.released().complete(null);
            room.join();
        }
        assertThat(files()).singleElement().asString().contains("failed-snap-");
    }

    @Test
    void aStuckDiskKeepsNeitherTheReceiveBufferNorTheMemory() throws IOException {
        CompletableFuture<Void> disk = new CompletableFuture<>();
        writer.execute(disk::join);
        try (FailedRequests requests = withMemory(1500, Duration.ofMillis(10))) {
            SubmitProofRequest large = request(ProofKind.WINDOW_POST_PARTITION, "x".repeat(2000));
            Ticket first = ticket();
            first.released().complete(null);
            requests.watch(large, first, first.result()).join();
            Ticket second = ticket();
            second.released().complete(null);
            assertThat(requests.watch(large, second, second.result())).isDone();

            // Each of these needs all of the memory.
            Ticket good = ticket();
            var _ = requests.watch(request(ProofKind.WINNING_POST, "sound"), good, good.result());
            good.result().complete(Results.of("job", 1, null));
            Ticket bad = ticket();
            var _ = requests.watch(request(ProofKind.WINNING_POST, "damaged"), bad, bad.result());
            fail(bad);
            disk.complete(null);
        }
        assertThat(files()).singleElement().asString().contains("failed-winning-");
    }
}
