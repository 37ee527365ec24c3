package cuzk4j.groth16;

import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.Pairing;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Checks proofs under one key. Keep it for reuse; any number of threads may share it. */
public final class Verifier {
    private final VerifyingKey key;
    private final Pairing alphaBeta;
    private final MemorySegment inputBases;

    public Verifier(VerifyingKey key) {
        this.key = key;
        this.alphaBeta = Pairing.of(key.alpha(), key.betaG2());
        this.inputBases = G1.GROUP.toArray(key.inputs().subList(1, key.inputs().size()), Arena.ofAuto());
    }

    /**
     * Whether the chain would read the proof, and e(A, B) = e(alpha, beta) · e(inputs, gamma) · e(C, delta).
     *
     * @param inputs without the constant one
     * @throws ParameterException if the key is for another number of inputs
     */
    public boolean verify(Proof proof, List<Fr> inputs) {
        return verify(proof, statement(inputs));
    }

    /**
     * The inputs as the one point that a proof is checked against. For a large circuit this is most of verifying, and it
     * needs no proof.
     *
     * @param inputs without the constant one
     * @throws ParameterException if the key is for another number of inputs
     */
    public G1 statement(List<Fr> inputs) {
        if (inputs.size() + 1 != key.inputs().size()) {
            throw new ParameterException("The verifying key is for another circuit: it has "
                    + key.inputs().size() + " inputs, not " + (inputs.size() + 1));
        }
        return key.inputs().getFirst().add(G1.GROUP.multiScalar(inputBases, inputs));
    }

    /** The rest of verifying, given this verifier's {@link #statement}. */
    public boolean verify(Proof proof, G1 statement) {
        if (!proof.a().isProper() || !proof.b().isProper() || !proof.c().isProper()) {
            return false;
        }
        return alphaBeta
                .times(statement, key.gamma())
                .times(proof.c(), key.deltaG2())
                .times(proof.a().negate(), proof.b())
                .isOne();
    }
}
