package cuzk4j.groth16.backend;

import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.PointSink;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;

/** One card, or the CPU. One thread at a time calls it and its keys and tasks, except where noted. */
public interface Backend extends AutoCloseable {
    /** Any thread may ask. */
    BackendInfo info();

    /**
     * What {@link #load} would take now, beside the keys that are loaded.
     *
     * @throws InsufficientMemoryException if the circuit cannot run; evicting other keys may help
     */
    Footprint plan(Circuit circuit, Lane lane);

    /**
     * Loads a key whose tasks will run in {@code lane}. Other tasks of that lane may run between the steps of a load
     * from a file, but not of one from a seed.
     */
    Task<ProvingKey> load(Circuit circuit, SrsSource source, Lane lane);

    /** Computes all five queries, in the bulk lane. */
    Task<VerifyingKey> setup(Circuit circuit, Trapdoor trapdoor, PointSink sink);

    /** Any thread may call this. It is slow, so keep the memory and reuse it. */
    HostMemory allocateHost(long bytes);

    /** Gives back the bulk lane's scratch, if no key of that lane is loaded. */
    void trim();

    @Override
    void close();
}
