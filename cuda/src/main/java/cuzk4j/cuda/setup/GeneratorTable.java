package cuzk4j.cuda.setup;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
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

    private final Group<?> group;
    private final int bits;
    private final int entries;
    private final Region doublings;
    private final Region scalars;
    private final Region table;

    /** Only lays the table out, for about 2^logUses multiplications; {@link #prepare} fills it. */
    public GeneratorTable(Group<?> group, int logUses, BumpAllocator room) {
        this.group = group;
        bits = Math.clamp(logUses - 9L, 4, 16);
        entries = Math.ceilDiv(SCALAR_BITS, bits) << bits;
        doublings = room.take(2L * SCALAR_BITS * group.affineBytes());
        scalars = room.take((long) Fr.BYTES * entries);
        table = room.take((long) entries * group.affineBytes());
    }

    /** The table is itself made by the same kernel, from a table of one-bit windows. */
    public void prepare(Card card) {
        writeDoublings(card, group);
        card.launch("windowMultiples", entries, bits, entries, scalars);
        new GroupKernels(card, group).launch("multiplyGenerator", entries, doublings, 1, scalars, entries, table);
    }

    public void multiply(Card card, Region factors, int count, Region points) {
        new GroupKernels(card, group).launch("multiplyGenerator", count, table, bits, factors, count, points);
    }

    private <P extends Point<P>> void writeDoublings(Card card, Group<P> group) {
        List<P> points = new ArrayList<>();
        for (P power = group.generator(); points.size() < 2 * SCALAR_BITS; power = power.twice()) {
            points.add(group.infinity());
            points.add(power);
        }
        try (Arena arena = Arena.ofConfined()) {
            card.compute().write(group.toArray(points, arena), doublings);
        }
    }
}
