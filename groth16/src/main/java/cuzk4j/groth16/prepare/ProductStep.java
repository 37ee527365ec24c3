package cuzk4j.groth16.prepare;

import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Adds a transposed product to a point for each variable. A unit is a range of the auxiliary variables, and the last
 * unit holds the inputs.
 */
final class ProductStep implements Step {
    private static final int LOG_RANGES_PER_UNIT = 5;
    private static final int LEAST_LOG_RANGE = 6;
    private static final int INPUT_SHARES = 64;

    /** A point for each variable, in two parts that both count from zero. */
    record Ends<T>(T inputs, T auxiliaries) {}

    private final PointArithmetic arithmetic;
    private final Workers workers;
    private final ColumnSums.Product product;
    private final Circuit circuit;
    private final Ends<? extends Points.Source> sources;
    private final Ends<? extends Points.Target> targets;

    ProductStep(
            PointArithmetic arithmetic,
            Workers workers,
            ColumnSums.Product product,
            Ends<? extends Points.Source> sources,
            Ends<? extends Points.Target> targets) {
        this.arithmetic = arithmetic;
        this.workers = workers;
        this.product = product;
        this.circuit = product.circuit();
        this.sources = sources;
        this.targets = targets;
    }

    /** A vector for the auxiliary variables that has a file for each unit. */
    static WorkVector inputFor(Circuit circuit, Path stem) {
        int logFiles = Integer.SIZE - Integer.numberOfLeadingZeros(circuit.aux() >> logUnit(circuit));
        return new WorkVector(stem, logUnit(circuit), logFiles);
    }

    @Override
    public int units() {
        return Math.ceilDiv(circuit.aux(), 1 << logUnit(circuit)) + 1;
    }

    @Override
    public void run(int first, IntConsumer done) {
        try (Background recorder = new Background()) {
            for (int i = first; i < units() - 1; i++) {
                int unit = i;
                addToAuxiliaries(unit);
                recorder.start(() -> {
                    targets.auxiliaries().sync();
                    done.accept(unit);
                });
            }
            addToInputs();
            recorder.await();
        }
        targets.inputs().sync();
        done.accept(units() - 1);
    }

    @Override
    public void release(int unit) {
        if (unit < units() - 1) {
            sources.auxiliaries().release(unit);
        } else {
            sources.inputs().release(0);
            product.rows().release(0);
        }
    }

    private static int logUnit(Circuit circuit) {
        return Math.max(LEAST_LOG_RANGE, Tile.logPoints(circuit.logDomain()));
    }

    private void addToAuxiliaries(int unit) {
        int start = unit << logUnit(circuit);
        int size = Math.min(1 << logUnit(circuit), circuit.aux() - start);
        int range = 1 << Math.max(LEAST_LOG_RANGE, logUnit(circuit) - LOG_RANGES_PER_UNIT);
        workers.forEach(Math.ceilDiv(size, range), i -> {
            int first = start + i * range;
            int count = Math.min(range, size - i * range);
            try (Arena arena = Arena.ofShared()) {
                MemorySegment before = Points.allocate(count, arena);
                sources.auxiliaries().read(first, before);
                ColumnSums sums = new ColumnSums(product, arithmetic, circuit.inputs() + first, count, arena);
                sums.addAll(before);
                sums.addRowsOf(circuit.instances());
                targets.auxiliaries().write(first, sums.total());
            }
        });
    }

    /** Rows everywhere mention the constant one, so here the threads share out the rows instead of the variables. */
    private void addToInputs() {
        List<Instance> instances = circuit.instances();
        int share = Math.ceilDiv(instances.size(), INPUT_SHARES);
        try (Arena shared = Arena.ofShared()) {
            MemorySegment before = Points.allocate(circuit.inputs(), shared);
            sources.inputs().read(0, before);
            ColumnSums all = new ColumnSums(product, arithmetic, 0, circuit.inputs(), shared);
            all.addAll(before);
            workers.forEach(Math.ceilDiv(instances.size(), share), i -> {
                try (Arena arena = Arena.ofShared()) {
                    ColumnSums part = new ColumnSums(product, arithmetic, 0, circuit.inputs(), arena);
                    part.addRowsOf(instances.subList(i * share, Math.min(instances.size(), (i + 1) * share)));
                    MemorySegment total = part.total();
                    synchronized (all) {
                        all.addAll(total);
                    }
                }
            });
            targets.inputs().write(0, all.total());
        }
    }
}
