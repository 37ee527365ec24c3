package cuzk4j.server.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.server.upload.RequestHead;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RequestBytesTest {
    private static final SubmitProofRequest WINDOW = SubmitProofRequest.newBuilder()
            .setRequestId("x".repeat(Ticket.MAX_ID_BYTES))
            .setProofKind(cuzk.v1.ProofKind.WINDOW_POST_PARTITION)
            .setSectorSize(1L << 35)
            .setRegisteredProof(13)
            .setPriority(cuzk.v1.Priority.LOW)
            .addVanillaProofs(ByteString.copyFrom(new byte[25_000]))
            .build();
    private static final ProveRequest PROVE =
            ProveRequest.newBuilder().setSubmit(WINDOW).build();

    private static ByteBuffer start(byte[] message) {
        ByteBuffer framed = ByteBuffer.allocate(RequestHead.PREFIX_BYTES + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message);
        return framed.flip().limit(Math.min(framed.limit(), RequestHead.PEEK_BYTES));
    }

    private static RequestHead head(Message message) {
        return RequestHead.of(start(message.toByteArray()), message instanceof ProveRequest);
    }

    private static ProveRequest parse(byte[] bytes) {
        RequestBytes.countFields(bytes, ProveRequest.getDefaultInstance());
        return RequestBytes.toMessage(bytes, ProveRequest.class, ProveRequest.getDefaultInstance());
    }

    @Test
    void theFirstBytesTellTheKindThePriorityAndTheLength() {
        assertThat(head(WINDOW))
                .isEqualTo(new RequestHead(
                        WINDOW.getSerializedSize(), WINDOW.getRequestId(), ProofKind.WINDOW_POST, Priority.LOW, false));
        assertThat(head(PROVE))
                .isEqualTo(new RequestHead(
                        PROVE.getSerializedSize(), WINDOW.getRequestId(), ProofKind.WINDOW_POST, Priority.LOW, false));
    }

    @Test
    void proofsShareTheReceivedBytes() {
        byte[] bytes = PROVE.toByteArray();
        ByteBuffer proof =
                Messages.toRequest(parse(bytes).getSubmit()).vanillaProofs().getFirst();

        bytes[bytes.length - 1] = 7;

        assertThat(proof.get(proof.limit() - 1)).isEqualTo((byte) 7);
    }

    @Test
    void mutatedBytesAreParsedOrRefused() {
        SplittableRandom random = new SplittableRandom(1);
        byte[] sound = PROVE.toBuilder()
                .setSubmit(WINDOW.toBuilder().setRequestId("id").setVanillaProofs(0, ByteString.copyFromUtf8("proof")))
                .build()
                .toByteArray();
        for (int round = 0; round < 5000; round++) {
            byte[] bytes = Arrays.copyOf(sound, random.nextInt(1, 2 * sound.length));
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();

            assertThat(RequestHead.of(start(bytes), true).bytes()).isEqualTo(bytes.length);
            try {
                assertThat(parse(bytes).isInitialized()).isTrue();
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageStartingWith("not a valid ProveRequest: ");
            }
        }
    }
}
