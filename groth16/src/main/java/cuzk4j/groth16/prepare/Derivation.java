package cuzk4j.groth16.prepare;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Shift;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.groth16.prepare.ColumnSums.Product;
import cuzk4j.groth16.prepare.ProductStep.Ends;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The steps that lead from H and L to G and L′. G comes first. Then each {@link Shift}'s points are made and added to L
 * at once, so that besides the result only one vector is ever on the disk.
 *
 * <p>Where the disk cannot hold that vector beside both G and L′, the first G is used up by the last shift that needs
 * it, and one more transform makes G again at the end. The work then takes hardly more room than the result.
 */
final class Derivation implements AutoCloseable {
    /** A step, and its share of the time against a transform's pass. */
    record Entry(String name, double weight, Step step) {}

    private static final double PRODUCT_WEIGHT = 0.4;

    private final Circuit circuit;
    private final Centre centre;
    private final ProductUnits units;
    private final Points.Source h;
    private final PointArithmetic arithmetic;
    private final Workers workers;
    private final Path folder;
    private final PreparedWriter draft;
    private final HostMemory buffers;
    private final List<Entry> entries = new ArrayList<>();
    private final List<WorkVector> vectors = new ArrayList<>();

    Derivation(
            Circuit circuit,
            ParameterFile original,
            PointArithmetic arithmetic,
            Workers workers,
            Path folder,
            PreparedWriter draft,
            boolean keepsG) {
        this.circuit = circuit;
        this.arithmetic = arithmetic;
        this.workers = workers;
        this.folder = folder;
        this.draft = draft;
        this.buffers = arithmetic.allocate(TransformPass.bufferBytes(circuit.logDomain()));
        this.centre = KeyFormat.NEWEST.centre(circuit);
        this.units = new ProductUnits(circuit);
        this.h = Points.of(original, Query.H, circuit);

        // G = INTT(H) / n
        Tile.Recipe toG = inverse(overN(), false);
        WorkVector passingG = own(TransformPass.inputFor(toG, false, folder.resolve("g"), circuit.rows()));
        transform("G", toG, h, keepsG ? inDraft(Query.H) : passingG);
        Points.Source g = keepsG ? this::readG : passingG;

        Points.Source nothing = (_, points) -> points.fill((byte) 0);
        Ends<? extends Points.Source> sum = new Ends<>(nothing, Points.of(original, Query.L, circuit));
        if (centre.hasBeta()) {
            sum = addToWorkFiles(Shift.A, differentiate("beta G", Shift.A, Points.kept(g)), sum);
        }
        sum = addToWorkFiles(Shift.B, differentiate("alpha G", Shift.B, g), sum);

        // -θᵀG = -INTT(k·H) / n
        WorkVector minusV = rowsOf(Shift.C);
        transform("V", inverse(overN().negate(), true), h, minusV);
        add(Shift.C, minusV, sum, new Ends<>(inputsInDraft(), inDraft(Query.L)));
        if (!keepsG) {
            transform("G again", toG, h, inDraft(Query.H));
        }
    }

    List<Entry> entries() {
        return entries;
    }

    @Override
    public void close() {
        try (buffers) {
            vectors.forEach(WorkVector::close);
        }
    }

    private WorkVector own(WorkVector vector) {
        vectors.add(vector);
        return vector;
    }

    private Fr overN() {
        return Fr.of(1L << circuit.logDomain()).invert();
    }

    /** factor·INTT(x), or factor·INTT(k·x). */
    private Tile.Recipe inverse(Fr factor, boolean timesIndex) {
        int log = circuit.logDomain();
        return new Tile.Recipe(log, Fr.rootOfUnity(log).invert(), factor.multiply(overN()), timesIndex);
    }

    /** θᵀ(f·G) = INTT(k·NTT(f·G)). */
    private WorkVector differentiate(String name, Shift shift, Points.Source g) {
        int log = circuit.logDomain();
        Tile.Recipe forth = new Tile.Recipe(log, Fr.rootOfUnity(log), Fr.ONE, false);
        Tile.Recipe back = inverse(Fr.ONE, true);
        WorkVector turned = own(TransformPass.inputFor(back, false, stem("ntt", shift), 1 << log));
        transform("NTT of " + name, forth, new WeightedPoints(g, centre, shift), turned);
        WorkVector rows = rowsOf(shift);
        transform("INTT of " + name, back, turned, rows);
        return rows;
    }

    private WorkVector rowsOf(Shift shift) {
        return own(units.vector(stem("rows", shift), circuit.rows()));
    }

    private Path stem(String name, Shift shift) {
        return folder.resolve(name + "-" + shift);
    }

    private void transform(String name, Tile.Recipe recipe, Points.Source source, Points.Target target) {
        Path stem = folder.resolve("pass" + entries.size());
        WorkVector halfway = own(TransformPass.inputFor(recipe, true, stem, 1 << recipe.logSize()));
        entries.add(new Entry(
                name + ", pass 1",
                1,
                new TransformPass(arithmetic, buffers.segment(), workers, recipe, false, source, halfway)));
        entries.add(new Entry(
                name + ", pass 2",
                1,
                new TransformPass(arithmetic, buffers.segment(), workers, recipe, true, halfway, target)));
    }

    private Ends<WorkVector> addToWorkFiles(Shift shift, WorkVector rows, Ends<? extends Points.Source> from) {
        Ends<WorkVector> to = new Ends<>(
                own(new WorkVector(stem("inputs", shift), circuit.inputs(), Integer.SIZE - 2, 0)),
                own(units.vector(stem("l", shift), circuit.aux())));
        add(shift, rows, from, to);
        return to;
    }

    private void add(
            Shift shift, WorkVector rows, Ends<? extends Points.Source> from, Ends<? extends Points.Target> to) {
        Product product = new Product(circuit, shift::matrix, rows);
        entries.add(new Entry(
                shift + "'s product", PRODUCT_WEIGHT, new ProductStep(arithmetic, workers, product, units, from, to)));
    }

    /** G from the draft, with infinity on the padding. */
    private void readG(int first, MemorySegment points) {
        MemorySegment present = Points.below(circuit.rows(), first, points);
        points.asSlice(present.byteSize()).fill((byte) 0);
        if (Points.count(present) > 0) {
            draft.read(Query.H, first, present);
            G1.GROUP.deserializeAll(present).ifPresent(index -> {
                throw ParameterException.in(draft.path(), "is damaged: point " + (first + index) + " of G is wrong");
            });
        }
    }

    /** Points past the query's end, which are G on the padding, are dropped. */
    private Points.Target inDraft(Query query) {
        int size = query.size(circuit, true);
        return new DraftTarget() {
            @Override
            public void write(int first, MemorySegment points) {
                MemorySegment kept = Points.below(size, first, points);
                if (Points.count(kept) > 0) {
                    G1.GROUP.serializeAll(kept);
                    draft.accept(query, first, kept);
                }
            }
        };
    }

    private Points.Target inputsInDraft() {
        return new DraftTarget() {
            @Override
            public void write(int first, MemorySegment points) {
                draft.accept(new KeyForm(
                        KeyFormat.NEWEST,
                        IntStream.range(0, circuit.inputs())
                                .mapToObj(i -> G1.fromAffine(G1.GROUP.element(points, i)))
                                .toList()));
            }
        };
    }

    private abstract class DraftTarget implements Points.Target {
        @Override
        public void sync() {
            draft.sync();
        }
    }
}
