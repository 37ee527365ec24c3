package cuzk4j.groth16.prepare;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.groth16.prepare.ColumnSums.Product;
import cuzk4j.groth16.prepare.ProductStep.Ends;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Template;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The steps that lead from H and L to G and L′. V comes first and is folded into L at once, so that besides the result
 * only one vector is ever on the disk.
 *
 * <p>U is derived from G. Where the disk cannot hold both beside L′, the first G is used up, and a fifth transform makes G
 * again at the end. The work then takes hardly more room than the result.
 */
final class Derivation implements AutoCloseable {
    /** A step, and its share of the time against a transform's pass. */
    record Entry(String name, double weight, Step step) {}

    private static final double PRODUCT_WEIGHT = 0.4;

    private final Circuit circuit;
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

        int log = circuit.logDomain();
        Fr root = Fr.rootOfUnity(log);
        Fr overN = Fr.of(1L << log).invert();
        Points.Source h = Points.of(original, Query.H, circuit);
        Points.Source nothing = (_, points) -> points.fill((byte) 0);

        // V = INTT(k·H) / n
        WorkVector v = own(new WorkVector(folder.resolve("v")));
        transform("V", new Tile.Recipe(log, root.invert(), overN.square(), true), h, v);

        Ends<WorkVector> lessV = new Ends<>(
                own(new WorkVector(folder.resolve("inputs"))), own(ProductStep.inputFor(circuit, folder.resolve("l"))));
        product(
                "C's product",
                new Product(circuit, Template::c, true, v),
                new Ends<>(nothing, Points.of(original, Query.L, circuit)),
                lessV);

        // G = INTT(H) / n
        Tile.Recipe toG = new Tile.Recipe(log, root.invert(), overN.square(), false);
        Tile.Recipe forth = new Tile.Recipe(log, root, Fr.ONE, false);
        WorkVector passingG = own(TransformPass.inputFor(forth, false, folder.resolve("g")));
        transform("G", toG, h, keepsG ? inDraft(Query.H) : passingG);

        // U = INTT(k·NTT(α·G))
        Tile.Recipe back = new Tile.Recipe(log, root.invert(), overN, true);
        WorkVector turned = own(TransformPass.inputFor(back, false, folder.resolve("ntt")));
        transform("NTT of G", forth, onBitRows(keepsG ? this::readG : passingG), turned);
        WorkVector u = own(new WorkVector(folder.resolve("u")));
        transform("U", back, turned, u);

        product(
                "B's product",
                new Product(circuit, Template::b, false, u),
                lessV,
                new Ends<>(inputsInDraft(), inDraft(Query.L)));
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

    private void transform(String name, Tile.Recipe recipe, Points.Source source, Points.Target target) {
        WorkVector halfway = own(TransformPass.inputFor(recipe, true, folder.resolve("pass" + entries.size())));
        entries.add(new Entry(
                name + ", pass 1",
                1,
                new TransformPass(arithmetic, buffers.segment(), workers, recipe, false, source, halfway)));
        entries.add(new Entry(
                name + ", pass 2",
                1,
                new TransformPass(arithmetic, buffers.segment(), workers, recipe, true, halfway, target)));
    }

    private void product(
            String name, Product product, Ends<? extends Points.Source> from, Ends<? extends Points.Target> to) {
        entries.add(new Entry(name, PRODUCT_WEIGHT, new ProductStep(arithmetic, workers, product, from, to)));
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

    /** Times α: the points on the rows that make a bit, and infinity on all others. */
    private Points.Source onBitRows(Points.Source source) {
        BitSet bitRows = new BitSet(circuit.rows());
        for (Instance instance : circuit.instances()) {
            BitSet.valueOf(circuit.bitRows(instance.template()).words()).stream()
                    .forEach(row -> bitRows.set(instance.firstRow() + row));
        }
        return new Points.Source() {
            @Override
            public void read(int first, MemorySegment points) {
                source.read(first, points);
                for (int i = 0; i < Points.count(points); i++) {
                    if (!bitRows.get(first + i)) {
                        G1.GROUP.element(points, i).fill((byte) 0);
                    }
                }
            }

            @Override
            public void release(int unit) {
                source.release(unit);
            }
        };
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
                draft.accept(new KeyForm(IntStream.range(0, circuit.inputs())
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
