package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The rows that read only a few bits, which are nearly all of SHA-256's. The values of such a row can be looked up by
 * the pattern of its bits. Rows with the same terms over other bits share a table.
 */
public final class TruthTables {
    /** Enough for a majority: three operands, a product and the result. */
    public static final int BITS = 5;

    /** Stands for the table of a row that has none. */
    public static final int NONE = Character.MAX_VALUE;

    /** A row is stored as its bits and then its table. */
    private static final int STRIDE = BITS + 1;

    /** A term of a table: the side, the bit (or {@link #BITS} for the constant one), and the coefficient's index. */
    private static final int TERM_INTS = 3;

    /** A row's values for one pattern. */
    public record Outcome(Fr a, Fr b, Fr c) {
        public boolean satisfies() {
            return a.multiply(b).equals(c);
        }
    }

    private final List<Fr> coefficients;
    private final Map<IntBuffer, Integer> tableOfTerms = new HashMap<>();
    private final List<List<Outcome>> tables = new ArrayList<>();
    private final List<char[]> rows = new ArrayList<>();
    private final List<int[]> untabulated = new ArrayList<>();

    TruthTables(List<Fr> coefficients, List<Template> templates, List<Instance> instances, VariableSet fields) {
        this.coefficients = coefficients;
        List<BitSet> bits = bitsOfEach(templates, instances, fields);
        for (int t = 0; t < templates.size(); t++) {
            Template template = templates.get(t);
            List<Matrix> sides = List.of(template.a(), template.b(), template.c());
            char[] stored = new char[template.rows() * STRIDE];
            for (int row = 0; row < template.rows(); row++) {
                stored[row * STRIDE + BITS] = (char) tabulate(sides, row, bits.get(t), stored);
            }
            rows.add(stored);
            untabulated.add(IntStream.range(0, template.rows())
                    .filter(row -> stored[row * STRIDE + BITS] == NONE)
                    .toArray());
        }
    }

    public int size() {
        return tables.size();
    }

    /** An outcome for each of the 2^{@link #BITS} patterns. A row's bit i is bit i of the pattern. */
    public List<Outcome> table(int index) {
        return tables.get(index);
    }

    /** The table of a template's row, or {@link #NONE}. */
    public int tableOf(int template, int row) {
        return rows.get(template)[row * STRIDE + BITS];
    }

    /** A template's rows that have no table, in order. */
    public IntStream untabulated(int template) {
        return Arrays.stream(untabulated.get(template));
    }

    /** A bit of a row that has a table, in the template's numbering. Those that it lacks are 0, and make no difference. */
    public int bit(int template, int row, int index) {
        return rows.get(template)[row * STRIDE + index];
    }

    /** For each template, the variables of its numbering that are bits in all of its instances. */
    private static List<BitSet> bitsOfEach(List<Template> templates, List<Instance> instances, VariableSet fields) {
        List<BitSet> all = new ArrayList<>();
        for (Template template : templates) {
            all.add(new BitSet());
            all.getLast().set(1, Math.min(template.width(), Character.MAX_VALUE + 1));
        }
        for (Instance instance : instances) {
            Template template = templates.get(instance.template());
            BitSet bits = all.get(instance.template());
            int first = instance.firstVariable();
            boolean ownsFields = fields.rank(first + template.variables()) > fields.rank(first);
            int end = ownsFields ? template.width() : 1 + template.bindings();
            for (int local = bits.nextSetBit(0); local >= 0 && local < end; local = bits.nextSetBit(local + 1)) {
                if (fields.contains(instance.variable(local))) {
                    bits.clear(local);
                }
            }
        }
        return all;
    }

    /** Stores a row's bits, and returns its table. */
    private int tabulate(List<Matrix> sides, int row, BitSet bits, char[] stored) {
        int count = 0;
        for (Matrix side : sides) {
            count += side.rowStart()[row + 1] - side.rowStart()[row];
        }
        IntBuffer terms = IntBuffer.allocate(count * TERM_INTS);
        for (int side = 0; side < sides.size(); side++) {
            Matrix matrix = sides.get(side);
            for (int term = matrix.rowStart()[row]; term < matrix.rowStart()[row + 1]; term++) {
                int local = matrix.variable()[term];
                int place = local == 0 ? BITS : bits.get(local) ? placeOf(local, stored, row * STRIDE) : NONE;
                if (place == NONE) {
                    return NONE;
                }
                terms.put(side).put(place).put(matrix.coefficient()[term]);
            }
        }
        return tables.size() == NONE ? NONE : tableOfTerms.computeIfAbsent(terms.flip(), this::addTable);
    }

    /** Finds a bit among those of a row, or gives it the next free place. */
    private static int placeOf(int local, char[] stored, int start) {
        for (int place = 0; place < BITS; place++) {
            if (stored[start + place] == local || stored[start + place] == 0) {
                stored[start + place] = (char) local;
                return place;
            }
        }
        return NONE;
    }

    private int addTable(IntBuffer terms) {
        tables.add(IntStream.range(0, 1 << BITS)
                .mapToObj(pattern -> outcome(terms.array(), pattern | 1 << BITS))
                .toList());
        return tables.size() - 1;
    }

    private Outcome outcome(int[] terms, int ones) {
        Fr[] sums = new Fr[3];
        Arrays.fill(sums, Fr.ZERO);
        for (int i = 0; i < terms.length; i += TERM_INTS) {
            if ((ones >> terms[i + 1] & 1) != 0) {
                sums[terms[i]] = sums[terms[i]].add(coefficients.get(terms[i + 2]));
            }
        }
        return new Outcome(sums[0], sums[1], sums[2]);
    }
}
