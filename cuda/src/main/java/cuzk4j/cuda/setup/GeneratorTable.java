package cuzk4j.cuda.setup;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/** Multiplies a group's generator by many scalars, with one table look-up and addition for each window. */
public final class GeneratorTable {
    private static final int SCALAR_BITS = 255;

    private final GroupKernels kernels;
    private final int bits;
    private final int entries;
    private final Region doublings;
    private final Region scalars;
    private final Region table;

    /** Only lays the table out, for about 2^logUses multiplications; {@link #prepare} fills it. */
    public GeneratorTable(GroupKernels kernels, int logUses, Carver room) {
        this.kernels = kernels;
        bits = Math.clamp(logUses - 9L, 4, 16);
        entries = Math.ceilDiv(SCALAR_BITS, bits) << bits;
        doublings = room.take(2 * SCALAR_BITS * kernels.affineBytes());
        scalars = room.take((long) Fr.BYTES * entries);
        table = room.take(entries * kernels.affineBytes());
    }

    /** The table is itself made by the same kernel, from a table of one-bit windows. */
    public void prepare() {
        writeDoublings(kernels.group());
        Card card = kernels.card();
        card.compute().launch(card.kernel("setup", "windowMultiples", 256), entries, bits, entries, scalars);
        kernels.launch("multiplyGenerator", entries, doublings, 1, scalars, entries, table);
    }

    public void multiply(Region factors, int count, Region points) {
        kernels.launch("multiplyGenerator", count, table, bits, factors, count, points);
    }

    private <P extends Point<P>> void writeDoublings(Group<P> group) {
        List<P> points = new ArrayList<>();
        for (P power = group.generator(); points.size() < 2 * SCALAR_BITS; power = power.twice()) {
            points.add(group.infinity());
            points.add(power);
        }
        try (Arena arena = Arena.ofConfined()) {
            kernels.card().compute().write(group.toArray(points, arena), doublings);
        }
    }
}
