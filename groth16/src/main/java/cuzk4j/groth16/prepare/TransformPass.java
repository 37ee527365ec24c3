package cuzk4j.groth16.prepare;

import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/**
 * One of the two passes of a transform of points, from file to file. While one {@link Tile} is computed, the next is
 * read and the last is written.
 *
 * <p>Either pass reads element e of lane c at e·(number of lanes) + c. The first writes each lane's results side by
 * side, which makes them an element of every lane of the second. The second leaves the vector in natural order.
 */
final class TransformPass implements Step {
    private static final int BUFFERS = 3;
    private static final int ELEMENTS_PER_ITEM = 64;

    private final PointArithmetic arithmetic;
    private final MemorySegment buffers;
    private final Workers workers;
    private final Tile.Recipe recipe;
    private final boolean second;
    private final Points.Source source;
    private final Points.Target target;

    TransformPass(
            PointArithmetic arithmetic,
            MemorySegment buffers,
            Workers workers,
            Tile.Recipe recipe,
            boolean second,
            Points.Source source,
            Points.Target target) {
        this.arithmetic = arithmetic;
        this.buffers = buffers;
        this.workers = workers;
        this.recipe = recipe;
        this.second = second;
        this.source = source;
        this.target = target;
    }

    /** The size of the buffers, which all passes may share. */
    static long bufferBytes(int logSize) {
        return Points.bytes((long) BUFFERS << Tile.logPoints(logSize));
    }

    /** A vector of up to so many points that has a file for each tile of a pass. */
    static WorkVector inputFor(Tile.Recipe recipe, boolean second, Path stem, int size) {
        int logTiles = recipe.logSize() - Tile.logPoints(recipe.logSize());
        return new WorkVector(stem, size, new Tile(recipe, second, 0).logLanes(), logTiles);
    }

    @Override
    public int units() {
        return Tile.countFor(recipe.logSize());
    }

    @Override
    public void run(int first, IntConsumer done) {
        int size = tile(0).points();
        try (Background reader = new Background();
                Background writer = new Background()) {
            IntFunction<MemorySegment> buffer = unit -> Points.slice(buffers, unit % BUFFERS * size, size);
            read(tile(first), buffer.apply(first));
            for (int i = first; i < units(); i++) {
                int unit = i;
                reader.await();
                if (unit + 1 < units()) {
                    reader.start(() -> read(tile(unit + 1), buffer.apply(unit + 1)));
                }
                arithmetic.transform(tile(unit), buffer.apply(unit));
                writer.start(() -> {
                    write(tile(unit), buffer.apply(unit));
                    target.sync();
                    done.accept(unit);
                });
            }
            writer.await();
        }
    }

    @Override
    public void release(int unit) {
        source.release(unit);
    }

    private Tile tile(int index) {
        return new Tile(recipe, second, index);
    }

    private void read(Tile tile, MemorySegment points) {
        forEachElement(tile, points, (run, element) -> source.read(start(tile, element), run));
    }

    private void write(Tile tile, MemorySegment points) {
        if (second) {
            forEachElement(
                    tile,
                    points,
                    (run, element) -> target.write(start(tile, Tile.reverse(element, tile.levels())), run));
        } else {
            workers.forEach(1 << tile.logLanes(), lane -> writeLane(tile, points, lane));
        }
    }

    private void writeLane(Tile tile, MemorySegment points, int lane) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment results = Points.allocate(1 << tile.levels(), arena);
            for (int element = 0; element < 1 << tile.levels(); element++) {
                G1.GROUP
                        .element(results, Tile.reverse(element, tile.levels()))
                        .copyFrom(G1.GROUP.element(points, ((long) element << tile.logLanes()) + lane));
            }
            target.write((tile.firstLane() + lane) << tile.levels(), results);
        }
    }

    /** Where an element of the tile's first lane lies in a file. */
    private int start(Tile tile, int element) {
        return (element << (recipe.logSize() - tile.levels())) + tile.firstLane();
    }

    /** Gives the body each run of the tile that holds one element of all its lanes. */
    private void forEachElement(Tile tile, MemorySegment points, ObjIntConsumer<MemorySegment> body) {
        int elements = 1 << tile.levels();
        int lanes = 1 << tile.logLanes();
        workers.forEach(Math.ceilDiv(elements, ELEMENTS_PER_ITEM), item -> {
            for (int e = item * ELEMENTS_PER_ITEM; e < Math.min(elements, (item + 1) * ELEMENTS_PER_ITEM); e++) {
                body.accept(Points.slice(points, e * lanes, lanes), e);
            }
        });
    }
}
