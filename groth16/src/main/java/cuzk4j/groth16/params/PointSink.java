package cuzk4j.groth16.params;

import cuzk4j.groth16.Query;
import java.lang.foreign.MemorySegment;

/** Receives the bases of a set-up, each once and in any order. */
@FunctionalInterface
public interface PointSink {
    /**
     * Takes consecutive points of one query.
     *
     * @param encodedPoints in a parameter file's encoding, and valid only during the call
     */
    void accept(Query query, long first, MemorySegment encodedPoints);
}
