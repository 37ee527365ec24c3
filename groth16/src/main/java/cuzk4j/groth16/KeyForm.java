package cuzk4j.groth16;

import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.Arena;
import java.util.List;

/**
 * Which points a key holds for H and L: those of its parameter file, or the prepared ones of docs/prepared-key.md. All
 * give the same proof, but split its C differently between the two passes. So a quotient may be joined only with sums
 * from a key of the same form.
 *
 * @param inputBases L′ of the constant one and the other inputs, which a plain key does not have
 */
public record KeyForm(KeyFormat format, List<G1> inputBases) {
    public static final KeyForm PLAIN = new KeyForm(KeyFormat.PLAIN, List.of());

    public KeyForm {
        if (format.prepared() == inputBases.isEmpty()) {
            throw new IllegalArgumentException("A key has bases for its inputs if, and only if, it is prepared");
        }
        inputBases = List.copyOf(inputBases);
    }

    public boolean prepared() {
        return format.prepared();
    }

    /** The number of bases that a key of this form holds for a query. */
    public int size(Query query, Circuit circuit) {
        return query.size(circuit, prepared());
    }

    public long bytes(Query query, Circuit circuit) {
        return query.bytes(circuit, prepared());
    }

    /**
     * What the inputs add to a proof's C. It takes the host about as long as verifying does.
     *
     * @param inputs without the constant one
     */
    public G1 inputTerm(List<Fr> inputs) {
        if (!prepared()) {
            return G1.INFINITY;
        }
        if (inputs.size() + 1 != inputBases.size()) {
            throw new IllegalArgumentException(
                    "The prepared key has " + inputBases.size() + " inputs, not " + (inputs.size() + 1));
        }
        try (Arena arena = Arena.ofConfined()) {
            List<G1> bases = inputBases.subList(1, inputBases.size());
            return inputBases.getFirst().add(G1.GROUP.multiScalar(G1.GROUP.toArray(bases, arena), inputs));
        }
    }

    @Override
    public String toString() {
        return prepared() ? "prepared" : "plain";
    }
}
