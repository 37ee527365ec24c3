package cuzk4j.groth16.backend;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.PointSink;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;
import cuzk4j.support.ReadThrottle;

/** One card, or the CPU. One thread at a time calls it and its keys and tasks, except where noted. */
public interface Backend extends AutoCloseable {
    /** The host memory to set aside for each back end, for the buffers through which it reads files. */
    long STAGING_BYTES = 128 << 20;

    /** The figures that the back end's own thread last published. Any thread may ask: it never calls a driver or blocks. */
    BackendInfo info();

    /**
     * The memory that {@link #load} could not do without, beside the keys that are loaded. A card needs none for bases
     * that have a file: whatever {@link #place} later gives them, it can also take away.
     *
     * @throws InsufficientMemoryException if the circuit cannot run now
     */
    Footprint plan(Circuit circuit, SrsSource source, Lane lane);

    /**
     * Loads a key whose tasks will run in {@code lane}. A load from a file does not occupy the lane, and several may be
     * open at once. It ends when the bases have reached their memory tiers. A load from a seed occupies the lane.
     */
    Task<ProvingKey> load(Circuit circuit, SrsSource source, Lane lane);

    /**
     * Moves the bases of keys that have a file to where they save most time. It returns at once: the moves begin between
     * two tasks and go on in the background, and every key works meanwhile. Call it again every few seconds, so that
     * memory which other processes have given back is used. A back end with one tier for bases has nothing to move.
     */
    default void place(PlacementHints hints) {}

    /** Has all reading of bases from files wait for this throttle, which the whole process shares. */
    default void throttleReads(ReadThrottle throttle) {}

    /** Computes all five queries, in the bulk lane. */
    Task<VerifyingKey> setup(Circuit circuit, Trapdoor trapdoor, PointSink sink);

    /** Computes G and L′, as the queries {@link cuzk4j.groth16.Query#PREPARED}, in the bulk lane. */
    Task<KeyForm> setupPrepared(Circuit circuit, Trapdoor trapdoor, PointSink sink);

    /** Any thread may call this. It is slow, so keep the memory and reuse it. */
    HostMemory allocateHost(long bytes);

    /** Measures how many bytes a second reach the device from host memory. That takes up to a second. */
    default double uploadRate() {
        return Double.POSITIVE_INFINITY;
    }

    /** Gives back the bulk lane's scratch, if no key of that lane is loaded. */
    void trim();

    @Override
    void close();
}
