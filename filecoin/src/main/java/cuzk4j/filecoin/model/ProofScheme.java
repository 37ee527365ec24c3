package cuzk4j.filecoin.model;

import cuzk4j.math.Workers;

/** How one kind of proof reads its requests, and makes samples of them. */
public interface ProofScheme {
    Statement decode(ProofRequest request, Workers workers);

    ProofRequest sample(RegisteredProof proof, SampleOptions options, Workers workers);
}
