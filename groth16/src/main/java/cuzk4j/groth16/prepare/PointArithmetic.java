package cuzk4j.groth16.prepare;

import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.math.FrVector;
import cuzk4j.math.curve.G1;
import java.lang.foreign.MemorySegment;

/**
 * The costly part of preparing a key: multiples of points of G1, on a card or on the host. Arrays of points are as
 * {@link cuzk4j.math.curve.Group} describes them, in native memory. Any number of threads may call it.
 */
public interface PointArithmetic extends AutoCloseable {
    /** What does the work, for messages. */
    String name();

    /** Memory that {@link #transform} takes at full speed. */
    HostMemory allocate(long bytes);

    /** Runs all levels of a tile on its points, in place. */
    void transform(Tile tile, MemorySegment points);

    /** Multiplies each point by its scalar, in place. */
    void multiply(MemorySegment points, FrVector scalars);

    /** The sum of each point times its scalar. */
    G1 sumOfProducts(MemorySegment points, FrVector scalars);

    @Override
    void close();
}
