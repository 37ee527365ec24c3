package cuzk4j.cuda;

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
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A chain of links with what the real circuits have: bits and field variables, bindings, long rows, and variables that
 * are missing from A or from B. A link takes x, and makes some bits, their packing p, y = (x + 3 p)·x and a copy of y.
 */
public final class ChainCircuit {
    private static final int BITS = 45;
    private static final int LINK_VARIABLES = BITS + 3;
    private static final int LINK_ROWS = BITS + 3;
    private static final int INPUTS = 2;
    private static final int MINUS_ONE = BITS;
    private static final int THREE = BITS + 1;

    public final Circuit circuit;
    private final int links;

    public ChainCircuit(int links) {
        this.links = links;
        List<Fr> coefficients = new ArrayList<>();
        IntStream.range(0, BITS).forEach(i -> coefficients.add(Fr.of(1L << i)));
        coefficients.addAll(List.of(Fr.ONE.negate(), Fr.of(3)));
        int variables = INPUTS + links * LINK_VARIABLES;
        BitSet fields = new BitSet();
        fields.set(0, INPUTS);
        List<Instance> instances = new ArrayList<>();
        for (int link = 0; link < links; link++) {
            int first = INPUTS + link * LINK_VARIABLES;
            instances.add(new Instance(0, link * LINK_ROWS, first, new int[] {link == 0 ? 1 : first - 2}));
            fields.set(first + BITS, first + LINK_VARIABLES);
        }
        long[] words = Arrays.copyOf(fields.toLongArray(), VariableSet.wordsFor(variables));
        circuit = Circuit.of(
                INPUTS, variables - INPUTS, coefficients, List.of(link()), instances, VariableSet.of(words, variables));
    }

    Witness witness(long seed) {
        Random random = new Random(seed);
        Witness witness = new Witness(circuit, Arena.ofAuto().allocate(Witness.bytes(circuit), 64));
        Fr x = Fr.random(random);
        witness.set(0, Fr.ONE);
        witness.set(1, x);
        for (int link = 0, variable = INPUTS; link < links; link++) {
            long packed = link % 5 == 4 ? 0 : random.nextLong(1L << BITS);
            for (int bit = 0; bit < BITS; bit++) {
                witness.set(variable++, Fr.of(packed >> bit & 1));
            }
            witness.set(variable++, Fr.of(packed));
            x = x.add(Fr.of(3 * packed)).multiply(x);
            witness.set(variable++, x);
            witness.set(variable++, x);
        }
        return witness;
    }

    /** The copy of y in a link, and the one row that holds it. */
    static int copyVariable(int link) {
        return INPUTS + (link + 1) * LINK_VARIABLES - 1;
    }

    static int copyRow(int link) {
        return (link + 1) * LINK_ROWS - 1;
    }

    private static Template link() {
        int x = 1;
        int firstBit = 2;
        int p = firstBit + BITS;
        int y = p + 1;
        Rows a = new Rows();
        Rows b = new Rows();
        Rows c = new Rows();
        int[] packing = new int[2 * BITS];
        for (int bit = 0; bit < BITS; bit++) {
            a.add(0, 0, firstBit + bit, MINUS_ONE);
            b.add(firstBit + bit, 0);
            c.add();
            packing[2 * bit] = firstBit + bit;
            packing[2 * bit + 1] = bit;
        }
        a.add(packing).add(x, 0, p, THREE).add(y, 0);
        b.add(0, 0).add(x, 0).add(0, 0);
        c.add(p, 0).add(y, 0).add(y + 1, 0);
        return new Template(1, LINK_VARIABLES, LINK_ROWS, a.matrix(), b.matrix(), c.matrix());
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
