package cuzk4j.command.session;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Verifier;
import cuzk4j.server.wire.Messages;
import java.util.Arrays;
import java.util.Optional;

/** Verifies a job's answer as the chain does, apart from whatever made it. */
public final class ProofCheck {
    private ProofCheck() {}

    /** As below, for a daemon's answer. */
    public static Optional<String> fault(SubmitProofRequest request, AwaitProofResponse answer, Verifier verifier) {
        return fault(Messages.toStatement(request), answer.getProof().toByteArray(), verifier);
    }

    /** Why the chain would refuse these bytes; empty if it would accept them. */
    public static Optional<String> fault(Statement statement, byte[] proofs, Verifier verifier) {
        int expected = statement.partitions() * Proof.BYTES;
        if (proofs.length != expected) {
            return Optional.of("a proof of %s has %d bytes, but this one has %s"
                    .formatted(statement.circuitId(), expected, proofs.length));
        }
        for (int k = 0; k < statement.partitions(); k++) {
            Proof proof;
            try {
                proof = Proof.fromBytes(Arrays.copyOfRange(proofs, k * Proof.BYTES, (k + 1) * Proof.BYTES));
            } catch (IllegalArgumentException e) {
                return Optional.of("partition " + k + ": " + e.getMessage());
            }
            if (!verifier.verify(proof, statement.publicInputs(k))) {
                return Optional.of("partition " + k + " does not verify");
            }
        }
        return Optional.empty();
    }
}
