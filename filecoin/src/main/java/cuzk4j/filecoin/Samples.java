package cuzk4j.filecoin;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Workers;

/**
 * Valid requests of any size, made in seconds. A sample sector was never sealed: it holds only what its challenges
 * open, so it serves for tests and benchmarks but answers no other challenge.
 */
public final class Samples {
    private Samples() {}

    /** An {@link IllegalArgumentException} says why there is no such sample. */
    public static ProofRequest request(ProofKind kind, long registeredProof, SampleOptions options, Workers workers) {
        try {
            RegisteredProof proof = new RegisteredProof(kind, registeredProof);
            int most = proof.circuitId().sectors();
            if (options.sectors() < 1 || options.sectors() > most) {
                throw new IllegalArgumentException("the number of sectors must be from 1 to %d for %s, not %d"
                        .formatted(most, proof.circuitId(), options.sectors()));
            }
            if (Long.compareUnsigned(options.sector() + options.sectors() - 1, options.sector()) < 0) {
                throw new IllegalArgumentException("the last sector's number would not fit 64 bits");
            }
            return Statements.scheme(kind).sample(proof, options, workers);
        } catch (InvalidRequestException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
