/**
 * Filecoin's four proofs: from a {@link cuzk4j.filecoin.ProofRequest} to a checked {@link cuzk4j.filecoin.Statement}
 * with its public inputs and witnesses, the parameter files that go with them, and sample requests. Start reading at
 * {@code ProofScheme}, which each kind implements.
 */
package cuzk4j.filecoin;
