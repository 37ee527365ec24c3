package cuzk4j.groth16.backend;

import java.lang.foreign.MemorySegment;

/** Memory for witnesses, which every card can read directly. Any thread may use it, until its owner closes it. */
public interface HostMemory extends AutoCloseable {
    MemorySegment segment();

    @Override
    void close();
}
