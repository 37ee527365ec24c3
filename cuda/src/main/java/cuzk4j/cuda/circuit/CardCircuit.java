package cuzk4j.cuda.circuit;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.cuda.ntt.Domain;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.VariableSet;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A compiled circuit and its domain on the card. {@code circuit.cuh} declares the layout. */
public final class CardCircuit {
    public enum Side {
        A,
        B,
        C;

        Matrix of(Template template) {
            return switch (this) {
                case A -> template.a();
                case B -> template.b();
                case C -> template.c();
            };
        }
    }

    private static final long MATRIX_BYTES = 7 * Long.BYTES;

    private record Sparse(Region descriptor, Region rowStarts, Region terms) {}

    private final Circuit circuit;
    private final Domain domain;
    private final Placement placement;
    private final RowWork work;
    private final Region bindings;
    private final Region coefficients;
    private final Region fields;
    private final Region inA;
    private final Region inB;
    private final @Nullable CardCentre centre;
    private final Region matrices;
    private final Map<Side, Sparse> sides = new EnumMap<>(Side.class);

    /** Only lays the tables out; {@link #upload} fills them. */
    public CardCircuit(Circuit circuit, KeyFormat format, BumpAllocator tables) {
        this.circuit = circuit;
        domain = Domain.layOut(circuit.logDomain(), format.prepared(), tables);
        List<Instance> all = circuit.instances();
        placement = new Placement(
                circuit, circuit.templates().stream().mapToInt(Template::rows).toArray(), tables);
        work = new RowWork(circuit, tables);
        bindings = takeInts(
                tables, all.stream().mapToLong(i -> i.bindings().length).sum());
        coefficients = tables.take((long) Fr.BYTES * circuit.coefficients().size());
        long setInts = 4L * VariableSet.wordsFor(circuit.variables());
        fields = takeInts(tables, setInts);
        inA = takeInts(tables, setInts);
        inB = takeInts(tables, setInts);
        long rows = circuit.templates().stream().mapToLong(Template::rows).sum();
        centre = format.prepared() ? CardCentre.layOut(circuit, format.centre(circuit), tables) : null;
        matrices = tables.take(Side.values().length * MATRIX_BYTES);
        for (Side side : Side.values()) {
            long terms = circuit.templates().stream()
                    .mapToLong(t -> side.of(t).rowStart()[t.rows()])
                    .sum();
            Region descriptor = matrices.slice(sides.size() * MATRIX_BYTES, MATRIX_BYTES);
            sides.put(side, new Sparse(descriptor, takeInts(tables, rows + 1), takeInts(tables, 2 * terms)));
        }
    }

    /** Of the prepared formats, the newest takes the most. */
    public static long bytes(Circuit circuit, boolean prepared) {
        KeyFormat format = prepared ? KeyFormat.NEWEST : KeyFormat.PLAIN;
        return BumpAllocator.measure(tables -> new CardCircuit(circuit, format, tables));
    }

    public void upload(Script script, Card card) {
        Stream stream = card.compute();
        script.add(TaskStage.LOAD, () -> domain.prepare(card));
        script.add(TaskStage.LOAD, () -> placement.write(stream));
        script.add(TaskStage.LOAD, () -> work.write(stream, placement));
        script.add(TaskStage.LOAD, () -> writeBindings(stream));
        script.add(TaskStage.LOAD, () -> writeSet(stream, circuit.fields(), fields));
        script.add(TaskStage.LOAD, () -> writeSet(stream, circuit.inA(), inA));
        script.add(TaskStage.LOAD, () -> writeSet(stream, circuit.inB(), inB));
        if (centre != null) {
            script.add(TaskStage.LOAD, () -> centre.write(stream));
        }
        script.add(TaskStage.LOAD, () -> stream.write(circuit.coefficients(), coefficients));
        sides.forEach((side, sparse) -> script.add(TaskStage.LOAD, () -> writeMatrix(stream, side, sparse)));
    }

    public Circuit circuit() {
        return circuit;
    }

    public Domain domain() {
        return domain;
    }

    /** The kernels' {@code Matrix}. */
    public Region matrix(Side side) {
        return Objects.requireNonNull(sides.get(side)).descriptor();
    }

    /** All three, in order. */
    Region matrices() {
        return matrices;
    }

    /** The kernels' {@code Centre}, which only a prepared key has. */
    public Region centre() {
        return Objects.requireNonNull(centre).descriptor();
    }

    RowWork work() {
        return work;
    }

    Region fields() {
        return fields;
    }

    /** The set that a {@link BaseRange} of this query refers to. */
    public Region members(Query query) {
        return switch (query) {
            case A -> inA;
            case B_G1, B_G2 -> inB;
            case H, L -> Region.NONE;
        };
    }

    /** Writes a structure that starts with a {@code Placement}, and goes on with pointers. */
    static void writePointers(Stream stream, Placement first, List<Region> others, Region structure) {
        long[] pointers = List.of(first.parts(), others).stream()
                .flatMap(List::stream)
                .mapToLong(Region::address)
                .toArray();
        stream.write(MemorySegment.ofArray(pointers), structure);
    }

    private void writeBindings(Stream stream) {
        IntBuffer bound = IntBuffer.wrap(ints(bindings));
        circuit.instances().forEach(instance -> bound.put(instance.bindings()));
        write(stream, bound.array(), bindings);
    }

    private void writeMatrix(Stream stream, Side side, Sparse sparse) {
        int[] rowStarts = ints(sparse.rowStarts());
        int[] terms = ints(sparse.terms());
        int row = 0;
        int term = 0;
        for (Template template : circuit.templates()) {
            Matrix matrix = side.of(template);
            for (int i = 1; i <= template.rows(); i++) {
                rowStarts[++row] = term + matrix.rowStart()[i];
            }
            for (int i = 0; term < rowStarts[row]; i++, term++) {
                terms[2 * term] = matrix.variable()[i];
                terms[2 * term + 1] = matrix.coefficient()[i];
            }
        }
        write(stream, rowStarts, sparse.rowStarts());
        write(stream, terms, sparse.terms());
        writePointers(
                stream,
                placement,
                List.of(bindings, coefficients, fields, sparse.rowStarts(), sparse.terms()),
                sparse.descriptor());
    }

    /** Each 32 variables are followed by the number of members before them. */
    private void writeSet(Stream stream, VariableSet set, Region region) {
        int[] ranked = ints(region);
        long[] words = set.words();
        int before = 0;
        for (int half = 0; half < ranked.length / 2; half++) {
            int members = (int) (words[half / 2] >>> (half % 2 * Integer.SIZE));
            ranked[2 * half] = members;
            ranked[2 * half + 1] = before;
            before += Integer.bitCount(members);
        }
        write(stream, ranked, region);
    }

    private static void write(Stream stream, int[] values, Region region) {
        stream.write(MemorySegment.ofArray(values), region);
    }

    private static int[] ints(Region region) {
        return new int[Math.toIntExact(region.bytes() / Integer.BYTES)];
    }

    private static Region takeInts(BumpAllocator tables, long count) {
        return tables.take(count * Integer.BYTES);
    }
}
