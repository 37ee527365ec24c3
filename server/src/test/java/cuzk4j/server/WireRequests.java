package cuzk4j.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Verifier;
import cuzk4j.math.Workers;
import cuzk4j.server.wire.Messages;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** Sample requests at 2 KiB. Different seeds give different content. */
final class WireRequests {
    static final int MIB = 1 << 20;

    private WireRequests() {}

    static SubmitProofRequest porep(long seed) {
        return sample("porep-2k", seed);
    }

    static SubmitProofRequest snap(long seed) {
        return sample("snap-2k", seed);
    }

    static SubmitProofRequest window(long seed) {
        return sample("wpost-2k", seed);
    }

    static SubmitProofRequest winning(long seed) {
        return sample("winning-2k", seed);
    }

    /** A WindowPoSt of sector 1 whose last byte, in {@code comm_r_last}, is wrong. */
    static SubmitProofRequest damagedWindow(long seed) {
        byte[] proof = window(seed).getVanillaProofs(0).toByteArray();
        proof[proof.length - 1] ^= 1;
        return window(seed).toBuilder()
                .setVanillaProofs(0, ByteString.copyFrom(proof))
                .build();
    }

    /** A WindowPoSt at 32 GiB, in all of whose sectors {@code comm_r_last} is outside the field. */
    static SubmitProofRequest unreadableWindow(long firstSector, int sectors) {
        SubmitProofRequest one = sample("wpost-32g", 1);
        ByteBuffer proof =
                ByteBuffer.wrap(one.getVanillaProofs(0).toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
        proof.put(proof.limit() - 1, (byte) -1);
        SubmitProofRequest.Builder all = one.toBuilder().clearVanillaProofs();
        for (int i = 0; i < sectors; i++) {
            all.addVanillaProofs(
                    ByteString.copyFrom(proof.putLong(0, firstSector + i).array()));
        }
        return all.build();
    }

    static SubmitProofRequest named(String id, SubmitProofRequest request) {
        return request.toBuilder().setRequestId(id).build();
    }

    /** As large as a real request, by a field that the daemon does not know. */
    static SubmitProofRequest padded(SubmitProofRequest request, int bytes) {
        UnknownFieldSet.Field padding = UnknownFieldSet.Field.newBuilder()
                .addLengthDelimited(ByteString.copyFrom(new byte[bytes]))
                .build();
        return request.toBuilder()
                .setUnknownFields(
                        UnknownFieldSet.newBuilder().addField(999, padding).build())
                .build();
    }

    static ProveRequest prove(SubmitProofRequest request) {
        return ProveRequest.newBuilder().setSubmit(request).build();
    }

    /** Checks that the answer holds a proof of this very request, under the key that the daemon wrote. */
    static void assertProves(AwaitProofResponse answer, SubmitProofRequest request, Path parameters) {
        assertThat(answer.getStatus()).as(answer.getErrorMessage()).isEqualTo(AwaitProofResponse.Status.COMPLETED);
        Statement statement = Statements.decode(Messages.toRequest(request));
        Verifier verifier = new Verifier(ParameterStore.seeded(parameters, 1).verifyingKey(statement.circuitId()));
        assertThat(verifier.verify(Proof.fromBytes(answer.getProof().toByteArray()), statement.publicInputs(0)))
                .isTrue();
    }

    private static SubmitProofRequest sample(String id, long seed) {
        CircuitId circuit = CircuitId.parse(id);
        SampleOptions options = new SampleOptions(1, 1000, 1, seed);
        return named(
                circuit.kind().id() + "-" + seed,
                Messages.toMessage(
                        Samples.request(circuit.kind(), circuit.defaultRegisteredProof(), options, Workers.SERIAL)));
    }
}
