/**
 * Filecoin's four proofs: from a {@link cuzk4j.filecoin.model.ProofRequest} to a checked {@link
 * cuzk4j.filecoin.model.Statement} with its public inputs and witnesses, the parameter files that go with them, and
 * sample requests. Start at {@link cuzk4j.filecoin.model.ProofScheme}.
 */
package cuzk4j.filecoin;
