package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * The constants α and β that a prepared key subtracts from the factors a and b of each row. A row costs the prover no
 * multiplication of a point where its factors equal them. Any centre gives the same proofs, but a key works only with
 * the one that it was derived for, so a centre is part of the stored format. See docs/prepared-key.md.
 *
 * <p>Each instance has a table, which gives each of its rows an index into the dictionary. Instances share tables.
 */
public final class Centre {
    /** What is subtracted on one row. */
    public record Offset(Fr alpha, Fr beta) {
        public static final Offset NONE = new Offset(Fr.ZERO, Fr.ZERO);
    }

    private final List<Instance> instances;
    private final List<Offset> dictionary;
    private final List<char[]> tables;
    private final int[] tableOf;

    Centre(List<Instance> instances, List<Offset> dictionary, List<char[]> tables, int[] tableOf) {
        this.instances = instances;
        this.dictionary = dictionary;
        this.tables = tables;
        this.tableOf = tableOf;
    }

    /** Entry 0 is {@link Offset#NONE}. */
    public List<Offset> dictionary() {
        return dictionary;
    }

    /** First comes one for each template, with its bit rows. The arrays are shared: do not modify them. */
    public List<char[]> tables() {
        return tables;
    }

    /** The index into {@link #tables} for an index into {@link Circuit#instances}. */
    public int tableOf(int instance) {
        return tableOf[instance];
    }

    /** Whether an instance's offsets are its factors' usual values, and not only its template's bit rows. */
    public boolean isUsual(int instance) {
        return tableOf[instance] != instances.get(instance).template();
    }

    /** Whether β is other than zero on any row. */
    public boolean hasBeta() {
        return dictionary.stream().anyMatch(offset -> !offset.beta().isZero());
    }

    /** Visits the rows from {@code from} up to {@code to} in order. Those past the last have {@link Offset#NONE}. */
    public void forEach(int from, int to, ObjIntConsumer<Offset> visitor) {
        int row = from;
        for (int i = lastInstanceAtOrBefore(from); i < instances.size() && row < to; i++) {
            char[] table = tables.get(tableOf[i]);
            int firstRow = instances.get(i).firstRow();
            for (int end = Math.min(to, firstRow + table.length); row < end; row++) {
                visitor.accept(dictionary.get(table[row - firstRow]), row);
            }
        }
        for (; row < to; row++) {
            visitor.accept(Offset.NONE, row);
        }
    }

    private int lastInstanceAtOrBefore(int row) {
        int low = 0;
        int high = instances.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (instances.get(middle).firstRow() <= row) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
