/**
 * Groth16 itself: keys, proofs, their assembly from the sums of a back end, and the verifier. Start at {@link
 * cuzk4j.groth16.Prover}.
 */
package cuzk4j.groth16;
