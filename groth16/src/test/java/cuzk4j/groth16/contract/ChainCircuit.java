package cuzk4j.groth16.contract;

import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Prover;
import cuzk4j.groth16.WitnessSums;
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
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A chain of links with what the real circuits have: bits and field variables, bindings, long rows, any coefficient on any side, and variables that
 * are missing from A or from B. A link takes x, and makes some bits, their packing p, y = (x + 3 p)·x + x and a copy of y.
 * Two links in three have usual values, which are those of the first in the witness of seed 0.
 */
public final class ChainCircuit {
    private static final int INPUTS = 2;

    public final Circuit circuit;
    private final int links;
    private final int bits;

    /** The rows of a link, and also its variables. */
    private final int linkSize;

    public ChainCircuit(int links) {
        this(links, 45);
    }

    public ChainCircuit(int links, int bits) {
        this.links = links;
        this.bits = bits;
        linkSize = bits + 3;
        List<Fr> coefficients = new ArrayList<>();
        IntStream.range(0, bits).forEach(i -> coefficients.add(Fr.of(1L << i)));
        coefficients.addAll(List.of(Fr.ONE.negate(), Fr.of(3)));
        int variables = INPUTS + links * linkSize;
        BitSet fields = new BitSet();
        fields.set(0, INPUTS);
        List<Instance> instances = new ArrayList<>();
        for (int link = 0; link < links; link++) {
            int first = INPUTS + link * linkSize;
            instances.add(new Instance(0, link * linkSize, first, new int[] {link == 0 ? 1 : first - 2}));
            fields.set(first + bits, first + linkSize);
        }
        long[] words = Arrays.copyOf(fields.toLongArray(), VariableSet.wordsFor(variables));
        Random random = new Random(0);
        List<Fr> firstLink = linkValues(Fr.random(random), random.nextLong(1L << bits));
        Map<Integer, List<Fr>> usual = new HashMap<>();
        IntStream.range(0, links).filter(link -> link % 3 != 1).forEach(link -> usual.put(link, firstLink));
        circuit = Circuit.of(
                INPUTS,
                variables - INPUTS,
                coefficients,
                List.of(link()),
                instances,
                VariableSet.of(words, variables),
                usual);
    }

    public Witness witness(long seed) {
        Random random = new Random(seed);
        Witness witness = new Witness(circuit, Arena.ofAuto().allocate(Witness.bytes(circuit), 64));
        Fr x = Fr.random(random);
        witness.set(0, Fr.ONE);
        witness.set(1, x);
        for (int link = 0, variable = INPUTS; link < links; link++) {
            long packed = link % 5 == 4 ? 0 : random.nextLong(1L << bits);
            List<Fr> values = linkValues(x, packed);
            for (Fr own : values.subList(2, values.size())) {
                witness.set(variable++, own);
            }
            x = values.getLast();
        }
        return witness;
    }

    /** The public inputs, without the constant one. */
    public static List<Fr> inputs(Witness witness) {
        return List.of(witness.value(1));
    }

    /** The unblinded proof. */
    public static Proof prove(ProvingKey key, Witness witness) {
        WitnessSums sums = key.sums(List.of(witness)).run().getFirst();
        return Prover.assemble(
                key.verifyingKey(),
                key.form(),
                inputs(witness),
                key.quotient(witness).run(),
                sums);
    }

    /** The copy of y in a link, and the one row that holds it. */
    public int copyVariable(int link) {
        return INPUTS + (link + 1) * linkSize - 1;
    }

    public int copyRow(int link) {
        return (link + 1) * linkSize - 1;
    }

    /** In the template's numbering. */
    private List<Fr> linkValues(Fr x, long packed) {
        List<Fr> values = new ArrayList<>(List.of(Fr.ONE, x));
        IntStream.range(0, bits).forEach(bit -> values.add(Fr.of(packed >> bit & 1)));
        Fr y = x.add(Fr.of(3 * packed)).multiply(x).add(x);
        values.addAll(List.of(Fr.of(packed), y, y));
        return values;
    }

    private Template link() {
        int minusOne = bits;
        int three = bits + 1;
        int x = 1;
        int firstBit = 2;
        int p = firstBit + bits;
        int y = p + 1;
        Rows a = new Rows();
        Rows b = new Rows();
        Rows c = new Rows();
        int[] packing = new int[2 * bits];
        for (int bit = 0; bit < bits; bit++) {
            a.add(0, 0, firstBit + bit, minusOne);
            b.add(firstBit + bit, 0);
            c.add();
            packing[2 * bit] = firstBit + bit;
            packing[2 * bit + 1] = bit;
        }
        a.add(packing).add(x, 0, p, three).add(y, 0);
        b.add(0, minusOne).add(x, 0).add(0, three);
        c.add(p, minusOne).add(x, minusOne, y, 0).add(y + 1, three);
        return new Template(1, linkSize, linkSize, a.matrix(), b.matrix(), c.matrix());
    }

    private static final class Rows {
        private final List<Integer> starts = new ArrayList<>(List.of(0));
        private final List<Integer> terms = new ArrayList<>();

        /** Takes pairs of a variable and a coefficient's index. */
        Rows add(int... pairs) {
            IntStream.of(pairs).forEach(terms::add);
            starts.add(terms.size() / 2);
            return this;
        }

        Matrix matrix() {
            return new Matrix(starts.stream().mapToInt(Integer::intValue).toArray(), column(0), column(1));
        }

        private int[] column(int which) {
            return IntStream.range(0, terms.size() / 2)
                    .map(i -> terms.get(2 * i + which))
                    .toArray();
        }
    }
}
