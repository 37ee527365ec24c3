package cuzk4j.engine.runtime;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.math.Fr;
import java.util.List;

/** The trusted verifying key of a loaded circuit, with its verifier and the form of the key that was loaded. */
public record Judge(VerifyingKey key, Verifier verifier, KeyForm form) {
    public Judge(VerifyingKey key, KeyForm form) {
        this(key, new Verifier(key), form);
    }

    /** Reads a proof as the chain would, and verifies it. */
    boolean accepts(byte[] proof, List<Fr> publicInputs) {
        try {
            return verifier.verify(Proof.fromBytes(proof), publicInputs);
        } catch (IllegalArgumentException notOnTheCurve) {
            return false;
        }
    }
}
