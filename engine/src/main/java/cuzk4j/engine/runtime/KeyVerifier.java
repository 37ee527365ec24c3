package cuzk4j.engine.runtime;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import java.util.List;

/** The trusted verifying key of a loaded circuit, with its verifier and the form of the key that was loaded. */
public record KeyVerifier(VerifyingKey key, Verifier verifier, KeyForm form) {
    /** All that a proof needs of its public inputs: {@link KeyForm#inputTerm} and {@link Verifier#statement}. */
    public record InputSums(G1 inputTerm, G1 statement) {}

    public KeyVerifier(VerifyingKey key, KeyForm form) {
        this(key, new Verifier(key), form);
    }

    InputSums sum(List<Fr> publicInputs) {
        G1 statement = verifier.statement(publicInputs);
        return new InputSums(form.inputTerm(publicInputs), statement);
    }

    /** Reads a proof as the chain would, and verifies it. */
    boolean accepts(byte[] proof, InputSums inputs) {
        try {
            return verifier.verify(Proof.fromBytes(proof), inputs.statement());
        } catch (IllegalArgumentException notOnTheCurve) {
            return false;
        }
    }
}
