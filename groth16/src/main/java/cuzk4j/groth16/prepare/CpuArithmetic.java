package cuzk4j.groth16.prepare;

import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import java.lang.foreign.MemorySegment;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The arithmetic on the host's processors, by blst. It is the plain twin of the card's. */
public final class CpuArithmetic implements PointArithmetic {
    private static final int GRAIN = 32;

    private final Workers workers;

    public CpuArithmetic(Workers workers) {
        this.workers = workers;
    }

    @Override
    public String name() {
        return "the CPU";
    }

    @Override
    public HostMemory allocate(long bytes) {
        return new CpuBackend(workers).allocateHost(bytes);
    }

    @Override
    public void transform(Tile tile, MemorySegment points) {
        if (tile.timesIndex()) {
            forEach(tile.points(), i -> store(points, i, load(points, i), Fr.of(tile.position(i))));
        }
        for (int done = 0; done < tile.levels(); done++) {
            int level = tile.firstLevel() + done;
            int half = tile.points() >> (done + 1);
            forEach(tile.points() / 2, pair -> {
                int low = pair + (pair & -half);
                G1 x = load(points, low);
                G1 y = load(points, low + half);
                store(points, low, x.add(y), tile.factor(level, low));
                store(points, low + half, x.add(y.negate()), tile.factor(level, low + half));
            });
        }
    }

    @Override
    public void multiply(MemorySegment points, FrVector scalars) {
        forEach(scalars.size(), i -> store(points, i, load(points, i), scalars.get(i)));
    }

    @Override
    public G1 sumOfProducts(MemorySegment points, FrVector scalars) {
        return G1.GROUP.multiScalar(
                points,
                IntStream.range(0, scalars.size()).mapToObj(scalars::get).toList());
    }

    @Override
    public void close() {
        // It holds nothing.
    }

    private void forEach(int count, IntConsumer body) {
        workers.forEach(Math.ceilDiv(count, GRAIN), item -> {
            for (int i = item * GRAIN; i < Math.min(count, (item + 1) * GRAIN); i++) {
                body.accept(i);
            }
        });
    }

    private static G1 load(MemorySegment points, int index) {
        return G1.fromAffine(G1.GROUP.element(points, index));
    }

    private static void store(MemorySegment points, int index, G1 point, Fr factor) {
        G1 product = factor.equals(Fr.ONE) || point.isInfinity() ? point : point.multiply(factor);
        product.storeAffine(G1.GROUP.element(points, index));
    }
}
