package cuzk4j.r1cs;

import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * A compiled circuit's sizes and fingerprint, in the form in which the conformance judge reports Filecoin's own.
 *
 * <p>The digest is SHA-256 over A, B and C of each constraint. Each of those is its number of terms and then the terms
 * by ascending variable: the variable (auxiliary j as 2^31 + j) and its coefficient, all little-endian.
 *
 * @param terms how many A, B and C have
 * @param digest hexadecimal
 */
public record CircuitDigest(
        int inputs, int aux, int constraints, int auxInA, int auxInB, List<Long> terms, String digest) {
    /** Hashes 36 bytes for each term, which comes to tens of gigabytes at 32 GiB. */
    public static CircuitDigest of(Circuit circuit) {
        return of(circuit, Long.MAX_VALUE, (_, _) -> {});
    }

    /** Also reports the digest so far and the number of rows in it, after each {@code every} rows. */
    public static CircuitDigest of(Circuit circuit, long every, ObjIntConsumer<String> checkpoint) {
        Sha256Stream hash = new Sha256Stream();
        BoundSum sum = new BoundSum(circuit);
        long[] terms = new long[3];
        long nextCheckpoint = every;
        for (Instance instance :
                circuit.instances().subList(0, circuit.instances().size() - 1)) {
            Template template = circuit.templates().get(instance.template());
            Matrix[] sides = {template.a(), template.b(), template.c()};
            for (int row = 0; row < template.rows(); row++) {
                for (int side = 0; side < sides.length; side++) {
                    sum.load(instance, sides[side], row);
                    terms[side] += sum.size();
                    write(sum, circuit.inputs(), hash);
                }
                int done = instance.firstRow() + row + 1;
                if (done == nextCheckpoint) {
                    checkpoint.accept(hash.hex(), done);
                    nextCheckpoint += every;
                }
            }
        }
        return new CircuitDigest(
                circuit.inputs(),
                circuit.aux(),
                circuit.constraints(),
                circuit.inA().size() - circuit.inA().rank(circuit.inputs()),
                circuit.inB().size() - circuit.inB().rank(circuit.inputs()),
                Arrays.stream(terms).boxed().toList(),
                hash.hex());
    }

    private static void write(BoundSum sum, int inputs, Sha256Stream hash) {
        hash.putInt(sum.size());
        for (int term = 0; term < sum.size(); term++) {
            int variable = sum.variable(term);
            hash.putInt(variable < inputs ? variable : Integer.MIN_VALUE | (variable - inputs));
            hash.putElement(sum.coefficient(term));
        }
    }
}
