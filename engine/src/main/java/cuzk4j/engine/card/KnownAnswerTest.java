package cuzk4j.engine.card;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Prover;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.VariableSet;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Proves one small, fixed statement on a back end, with every format of its key, and has the host's verifier check it.
 *
 * <p>The circuit is a chain of links, each with a bit b and a field element y = (x + b)^2, where x is the element of the
 * link before. It thus reaches evaluation, the NTTs, and the sums of bits and of field elements in both groups. Every
 * other link is centred on the values of the second: there the offsets cancel the factors, and elsewhere they do not.
 */
public final class KnownAnswerTest {
    private static final int LINKS = 60;
    private static final int INPUTS = 2;
    private static final Fr START = Fr.of(7).pow(1_000_003);
    private static final Trapdoor TRAPDOOR = Trapdoor.fromSeed(0);
    private static final Circuit CIRCUIT = circuit();
    private static final Witness WITNESS = witness();

    private KnownAnswerTest() {}

    /**
     * Call it on the back end's thread, while its urgent lane is free.
     *
     * @throws DeviceException if the answer is wrong
     */
    public static void run(Backend backend) {
        for (KeyFormat format : KeyFormat.values()) {
            prove(backend, new SeededSrs(TRAPDOOR, format));
        }
    }

    private static void prove(Backend backend, SeededSrs source) {
        try (ProvingKey key = backend.load(CIRCUIT, source, Lane.URGENT).run()) {
            VerifyingKey trusted = TRAPDOOR.verifyingKey(key.verifyingKey().inputs());
            Proof proof = Prover.assemble(
                    trusted,
                    key.form(),
                    List.of(START),
                    key.quotient(WITNESS).run(),
                    key.sums(List.of(WITNESS)).run().getFirst());
            Verifier verifier = new Verifier(trusted);
            if (!verifier.verify(proof, List.of(START)) || verifier.verify(proof, List.of(START.add(Fr.ONE)))) {
                throw new DeviceException("its answer to the known-answer test is wrong", true);
            }
        }
    }

    /** In the template, variable 1 is x, 2 is b and 3 is y. The rows are b · b = b and (x + b) · (x + b) = y. */
    private static Circuit circuit() {
        Matrix factor = new Matrix(new int[] {0, 1, 3}, new int[] {2, 1, 2}, new int[3]);
        Matrix product = new Matrix(new int[] {0, 1, 2}, new int[] {2, 3}, new int[2]);
        Template link = new Template(1, 2, 2, factor, factor, product);
        List<Instance> links = new ArrayList<>();
        Fr x = START.square();
        List<Fr> secondLink = List.of(Fr.ONE, x, Fr.ONE, x.add(Fr.ONE).square());
        Map<Integer, List<Fr>> usual = new HashMap<>();
        BitSet fields = new BitSet();
        fields.set(0, INPUTS);
        for (int i = 0; i < LINKS; i++) {
            int bit = INPUTS + 2 * i;
            links.add(new Instance(0, 2 * i, bit, new int[] {bit - 1}));
            fields.set(bit + 1);
            if (i % 2 == 1) {
                usual.put(i, secondLink);
            }
        }
        int variables = INPUTS + 2 * LINKS;
        long[] words = Arrays.copyOf(fields.toLongArray(), VariableSet.wordsFor(variables));
        return Circuit.of(
                INPUTS, 2 * LINKS, List.of(Fr.ONE), List.of(link), links, VariableSet.of(words, variables), usual);
    }

    private static Witness witness() {
        Witness witness = new Witness(CIRCUIT, Arena.global().allocate(Witness.bytes(CIRCUIT), Long.BYTES));
        witness.set(0, Fr.ONE);
        witness.set(1, START);
        for (int i = 0; i < LINKS; i++) {
            int bit = INPUTS + 2 * i;
            witness.set(bit, i % 3 == 0 ? Fr.ZERO : Fr.ONE);
            witness.set(bit + 1, witness.value(bit - 1).add(witness.value(bit)).square());
        }
        return witness;
    }
}
