package cuzk4j.groth16;

import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.VariableSet;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A circuit of any length with bits and field elements, not all of them in A or B. Each link owns a bit p and a value
 * y, and reads the value x before it, which is the input at first: (1 - p)·p = 0, and (x + 5p)·(1 + p) = y.
 */
public record Chain(Circuit circuit) {
    private static final int INPUTS = 2;
    private static final List<Fr> COEFFICIENTS = List.of(Fr.ONE, Fr.of(-1), Fr.of(5));
    private static final Template LINK = new Template(
            1,
            2,
            2,
            new Matrix(new int[] {0, 2, 4}, new int[] {0, 2, 1, 2}, new int[] {0, 1, 0, 2}),
            new Matrix(new int[] {0, 1, 3}, new int[] {2, 0, 2}, new int[3]),
            new Matrix(new int[] {0, 0, 1}, new int[] {3}, new int[1]));

    /** The same with y = (x + 5p)·x, which puts a field element into B. */
    private static final Template SQUARING_LINK =
            new Template(1, 2, 2, LINK.a(), new Matrix(new int[] {0, 1, 2}, new int[] {2, 1}, new int[2]), LINK.c());

    public static Chain of(int links) {
        int variables = INPUTS + 2 * links;
        long[] fields = new long[VariableSet.wordsFor(variables)];
        fields[0] = (1 << INPUTS) - 1;
        List<Instance> instances = new ArrayList<>();
        for (int link = 0; link < links; link++) {
            int p = INPUTS + 2 * link;
            instances.add(new Instance(squares(link) ? 1 : 0, 2 * link, p, new int[] {p - 1}));
            fields[(p + 1) / 64] |= 1L << (p + 1);
        }
        List<Template> templates = List.of(LINK, SQUARING_LINK);
        return new Chain(
                Circuit.of(INPUTS, 2 * links, COEFFICIENTS, templates, instances, VariableSet.of(fields, variables)));
    }

    public Witness witness(Fr input) {
        Random random = new Random(input.hashCode());
        Witness witness = new Witness(circuit, Arena.ofAuto().allocate(Witness.bytes(circuit), 8));
        witness.set(0, Fr.ONE);
        witness.set(1, input);
        Fr x = input;
        for (int link = 0; link < circuit.aux() / 2; link++) {
            Fr p = Fr.of(random.nextInt(2));
            x = x.add(Fr.of(5).multiply(p)).multiply(squares(link) ? x : Fr.ONE.add(p));
            witness.set(INPUTS + 2 * link, p);
            witness.set(INPUTS + 2 * link + 1, x);
        }
        return witness;
    }

    public Proof prove(ProvingKey key, Fr input) {
        Witness witness = witness(input);
        WitnessSums sums = key.sums(List.of(witness)).run().getFirst();
        return Prover.assemble(key.verifyingKey(), key.quotient(witness).run(), sums);
    }

    private static boolean squares(int link) {
        return link % 3 == 0;
    }
}
