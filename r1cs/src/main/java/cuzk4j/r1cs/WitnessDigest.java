package cuzk4j.r1cs;

import cuzk4j.math.Fr;

/**
 * A witness's fingerprint, in the form in which the conformance judge reports Filecoin's own.
 *
 * @param zeros how many auxiliary variables are zero
 * @param ones how many are one
 * @param inputsDigest hexadecimal SHA-256 over the inputs from the constant one on, 32 little-endian bytes each
 * @param auxDigest the same over the auxiliary variables
 */
public record WitnessDigest(int zeros, int ones, String inputsDigest, String auxDigest) {
    private static final byte[] ZERO = Fr.ZERO.toBytes();
    private static final byte[] ONE = Fr.ONE.toBytes();

    public static WitnessDigest of(Witness witness) {
        Circuit circuit = witness.circuit();
        Sha256Stream inputs = new Sha256Stream();
        for (int variable = 0; variable < circuit.inputs(); variable++) {
            inputs.putElement(witness.value(variable).toBytes());
        }
        Sha256Stream aux = new Sha256Stream();
        int zeros = 0;
        int ones = 0;
        for (int variable = circuit.inputs(); variable < circuit.variables(); variable++) {
            Fr value = witness.value(variable);
            if (value.isZero()) {
                zeros++;
                aux.putElement(ZERO);
            } else if (value.equals(Fr.ONE)) {
                ones++;
                aux.putElement(ONE);
            } else {
                aux.putElement(value.toBytes());
            }
        }
        return new WitnessDigest(zeros, ones, inputs.hex(), aux.hex());
    }
}
