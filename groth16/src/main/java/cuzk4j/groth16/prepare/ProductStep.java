package cuzk4j.groth16.prepare;

import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntConsumer;

/** Adds a transposed product to a point for each variable, in {@link ProductUnits}. */
final class ProductStep implements Step {
    private static final int LOG_RANGES_PER_UNIT = 5;
    private static final int INPUT_SHARES = 64;

    /** A point for each variable, in two parts that both count from zero. */
    record Ends<T>(T inputs, T auxiliaries) {}

    private final PointArithmetic arithmetic;
    private final Workers workers;
    private final ColumnSums.Product product;
    private final Circuit circuit;
    private final ProductUnits units;
    private final Ends<? extends Points.Source> sources;
    private final Ends<? extends Points.Target> targets;

    ProductStep(
            PointArithmetic arithmetic,
            Workers workers,
            ColumnSums.Product product,
            ProductUnits units,
            Ends<? extends Points.Source> sources,
            Ends<? extends Points.Target> targets) {
        this.arithmetic = arithmetic;
        this.workers = workers;
        this.product = product;
        this.circuit = product.circuit();
        this.units = units;
        this.sources = sources;
        this.targets = targets;
    }

    @Override
    public int units() {
        return units.count();
    }

    /** A unit's input is gone before the next one writes, which {@link ProductUnits#mostPoints} counts on. */
    @Override
    public void run(int first, IntConsumer done) {
        for (int unit = first; unit < units(); unit++) {
            if (unit == 0) {
                addToInputs();
                targets.inputs().sync();
            } else {
                addToAuxiliaries((unit - 1) << units.logSize());
                targets.auxiliaries().sync();
            }
            done.accept(unit);
        }
    }

    @Override
    public void release(int unit) {
        if (unit == 0) {
            sources.inputs().release(0);
        } else {
            sources.auxiliaries().release(unit - 1);
        }
        units.rowFilesDoneWith(unit).forEach(product.rows()::release);
    }

    private void addToAuxiliaries(int start) {
        int size = Math.min(1 << units.logSize(), circuit.aux() - start);
        int range = 1 << Math.max(ProductUnits.LEAST_LOG_SIZE, units.logSize() - LOG_RANGES_PER_UNIT);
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
