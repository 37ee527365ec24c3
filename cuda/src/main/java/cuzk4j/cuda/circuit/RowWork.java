package cuzk4j.cuda.circuit;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.TruthTables;
import cuzk4j.r1cs.TruthTables.Outcome;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The kernels' {@code RowWork}: how the evaluation shares out the rows. Those that have a truth table are looked up. The
 * others are summed term by term, by threads of their own, which {@link #slots} numbers.
 */
final class RowWork {
    private static final int LOOKUP_BYTES = 16;
    private static final int POINTERS = 5;
    private static final int IDLE = -1;
    private static final int WARP = 32;

    /** A row with more terms than this is followed by idle slots, so that no warp has two of them. */
    private static final int MOST_TERMS_SHARING = 128;

    private final Circuit circuit;
    private final TruthTables truth;
    private final Placement slots;
    private final Region descriptor;
    private final Region lookups;
    private final Region outcomes;
    private final Region rowOfSlot;

    RowWork(Circuit circuit, BumpAllocator tables) {
        this.circuit = circuit;
        truth = circuit.truthTables();
        int[] counts = new int[circuit.templates().size()];
        Arrays.setAll(
                counts, t -> truth.untabulated(t).map(row -> slotsOf(t, row)).sum());
        slots = new Placement(circuit, counts, tables);
        descriptor = tables.take((long) POINTERS * Long.BYTES);
        lookups = tables.take(LOOKUP_BYTES
                * circuit.templates().stream().mapToLong(Template::rows).sum());
        outcomes = tables.take((3L * Fr.BYTES * truth.size()) << TruthTables.BITS);
        rowOfSlot = tables.take((long) Integer.BYTES * slots.firstOfTemplate(counts.length));
    }

    Region descriptor() {
        return descriptor;
    }

    /** The first slot of an instance, or the number of slots for the instance after the last. */
    int firstSlot(int instance) {
        return slots.firstOf(instance);
    }

    /** {@code rows} places the circuit's rows. */
    void write(Stream stream, Placement rows) {
        slots.write(stream);
        stream.write(MemorySegment.ofArray(rowsOfSlots(rows)), rowOfSlot);
        stream.write(MemorySegment.ofArray(packLookups()), lookups);
        stream.write(
                IntStream.range(0, truth.size())
                        .boxed()
                        .flatMap(table -> truth.table(table).stream())
                        .flatMap(outcome -> List.of(outcome.a(), outcome.b(), outcome.c()).stream())
                        .toList(),
                outcomes);
        CardCircuit.writePointers(stream, slots, List.of(rowOfSlot, lookups, outcomes), descriptor);
    }

    private int slotsOf(int template, int row) {
        Template all = circuit.templates().get(template);
        return terms(all.a(), row) + terms(all.b(), row) + terms(all.c(), row) > MOST_TERMS_SHARING ? WARP : 1;
    }

    private static int terms(Matrix matrix, int row) {
        return matrix.rowStart()[row + 1] - matrix.rowStart()[row];
    }

    private int[] rowsOfSlots(Placement rows) {
        int[] found = new int[slots.firstOfTemplate(circuit.templates().size())];
        Arrays.fill(found, IDLE);
        int slot = 0;
        for (int t = 0; t < circuit.templates().size(); t++) {
            for (int row : truth.untabulated(t).toArray()) {
                found[slot] = rows.firstOfTemplate(t) + row;
                slot += slotsOf(t, row);
            }
        }
        return found;
    }

    private byte[] packLookups() {
        int[] satisfied = new int[truth.size()];
        Arrays.setAll(satisfied, table -> satisfiedPatterns(truth.table(table)));
        ByteBuffer packed =
                ByteBuffer.allocate(Math.toIntExact(lookups.bytes())).order(ByteOrder.LITTLE_ENDIAN);
        for (int t = 0; t < circuit.templates().size(); t++) {
            for (int row = 0; row < circuit.templates().get(t).rows(); row++) {
                for (int i = 0; i < TruthTables.BITS; i++) {
                    packed.putChar((char) truth.bit(t, row, i));
                }
                int table = truth.tableOf(t, row);
                packed.putChar((char) table).putInt(table == TruthTables.NONE ? 0 : satisfied[table]);
            }
        }
        return packed.array();
    }

    private static int satisfiedPatterns(List<Outcome> table) {
        return IntStream.range(0, table.size())
                .filter(pattern -> table.get(pattern).satisfies())
                .map(pattern -> 1 << pattern)
                .sum();
    }
}
