package cuzk4j.bridges.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Verifier;
import cuzk4j.protocol.RequestFiles;
import cuzk4j.server.wire.Messages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** The reference's requests for really sealed 2 KiB sectors. Both are sector 1 of miner 1000. */
public final class SealedSectors {
    public static final SubmitProofRequest POREP = read("porep-2k");
    public static final SubmitProofRequest SNAP = read("snap-2k");

    private SealedSectors() {}

    /** The C1 JSON inside a PoRep request. */
    public static byte[] phase1(SubmitProofRequest request) throws IOException {
        return new ObjectMapper()
                .readTree(request.getVanillaProof().newInput())
                .required("Phase1Out")
                .binaryValue();
    }

    public static void assertCarriesPorep(SubmitProofRequest received) throws IOException {
        assertThat(received.getProofKind()).isEqualTo(POREP.getProofKind());
        assertThat(phase1(received)).isEqualTo(phase1(POREP));
    }

    public static void assertCarriesSnap(SubmitProofRequest received) {
        assertThat(snapContent(received)).isEqualTo(snapContent(SNAP));
    }

    /** Under the key that a {@link FakeCardDaemon} wrote. */
    public static void assertProves(byte[] proof, SubmitProofRequest request, Path parameters) {
        Statement statement = Statements.decode(Messages.toRequest(request));
        Verifier verifier = new Verifier(ParameterStore.seeded(parameters, 1).verifyingKey(statement.circuitId()));
        assertThat(verifier.verify(Proof.fromBytes(proof), statement.publicInputs(0)))
                .isTrue();
    }

    private static SubmitProofRequest snapContent(SubmitProofRequest request) {
        return request.toBuilder()
                .clearRequestId()
                .clearSectorSize()
                .clearMinerId()
                .clearSectorNumber()
                .build();
    }

    private static SubmitProofRequest read(String name) {
        try {
            return RequestFiles.read(
                    Path.of(System.getProperty("cuzk4j.root"), "conformance/vectors/requests", name + ".json"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
