package cuzk4j.groth16;

import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The last steps of a proof, after a back end's sums.
 *
 * <p>Groth's prover needs B in G1 only to blind. We prove with r = s = 0 and blind the finished proof instead, which
 * gives the same distribution (Baghery, Kohlweiss, Siim and Volkhov, "Another look at extraction and randomization of
 * Groth's zk-SNARK") and saves that multi-scalar multiplication.
 */
public final class Prover {
    private Prover() {}

    /**
     * The proof with r = s = 0. It is deterministic, and does not hide the witness.
     *
     * @param form of the keys that gave both the quotient and the sums
     * @param inputs without the constant one
     */
    public static Proof assemble(VerifyingKey key, KeyForm form, List<Fr> inputs, G1 quotient, WitnessSums sums) {
        return assemble(key, quotient.add(form.inputTerm(inputs)), sums);
    }

    /** The same for a plain key, or for a quotient to which {@link KeyForm#inputTerm} has been added. */
    public static Proof assemble(VerifyingKey key, G1 quotient, WitnessSums sums) {
        return new Proof(key.alpha().add(sums.a()), key.betaG2().add(sums.b()), quotient.add(sums.l()));
    }

    /**
     * A' = A / t, B' = t·(B + u·delta) and C' = C + u·A, for random t and u.
     *
     * @param random must be secure outside tests
     */
    public static Proof blind(VerifyingKey key, Proof proof, RandomGenerator random) {
        Fr t = nonZero(random);
        Fr u = Fr.random(random);
        return new Proof(
                proof.a().multiply(t.invert()),
                proof.b().add(key.deltaG2().multiply(u)).multiply(t),
                proof.c().add(proof.a().multiply(u)));
    }

    private static Fr nonZero(RandomGenerator random) {
        Fr value = Fr.random(random);
        return value.isZero() ? nonZero(random) : value;
    }
}
