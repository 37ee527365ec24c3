package cuzk4j.engine.fake;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes proofs that verify, without proving, from the trapdoor. Both halves depend on the witness's public inputs, so
 * halves of different partitions do not make a proof.
 */
record Forger(Trapdoor trapdoor) {
    /** Input i has the base (i + 1)·G. */
    VerifyingKey verifyingKey(Circuit circuit) {
        List<G1> inputs = Stream.iterate(G1.GENERATOR, G1.GENERATOR::add)
                .limit(circuit.inputs())
                .toList();
        return trapdoor.verifyingKey(inputs);
    }

    /** In the prepared form every input has the base G. */
    static KeyForm preparedForm(Circuit circuit, KeyFormat format) {
        return new KeyForm(format, Collections.nCopies(circuit.inputs(), G1.GENERATOR));
    }

    /** Format n moves n·G from the sums to the quotient, so that halves of different formats do not mix. */
    G1 quotient(Witness witness, KeyFormat format) {
        return G1.GENERATOR.multiply(statement(witness).add(Fr.of(format.version())));
    }

    /** With s the statement, A = alpha + s, B = beta + 1 and C = s + l solve A·B = alpha·beta + s·gamma + C·delta. */
    WitnessSums sums(Witness witness, KeyFormat format) {
        Fr s = statement(witness);
        Fr c = trapdoor.alpha()
                .add(s)
                .multiply(trapdoor.beta().add(Fr.ONE))
                .subtract(trapdoor.alpha().multiply(trapdoor.beta()))
                .subtract(s.multiply(trapdoor.gamma()))
                .multiply(trapdoor.delta().invert());
        if (format.prepared()) {
            c = IntStream.range(0, witness.circuit().inputs())
                    .mapToObj(witness::value)
                    .reduce(c.subtract(Fr.of(format.version())), Fr::subtract);
        }
        return new WitnessSums(G1.GENERATOR.multiply(s), G2.GENERATOR, G1.GENERATOR.multiply(c.subtract(s)));
    }

    private static Fr statement(Witness witness) {
        Fr sum = Fr.ZERO;
        for (int i = 0; i < witness.circuit().inputs(); i++) {
            sum = sum.add(witness.value(i).multiply(Fr.of(i + 1)));
        }
        return sum;
    }
}
