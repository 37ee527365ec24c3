package cuzk4j.cuda.bases;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;

/** Names consecutive bases of one query. It is the same on every card that has loaded them. */
record SlabId(SrsSource source, Circuit circuit, Query query, int first, int count) {
    long bytes() {
        return (long) count * query.pointBytes();
    }

    /** What it counts for in the {@link PinnedCache}: nothing, if there is no file to fall back on. */
    long cachedBytes() {
        return source instanceof BaseFile ? bytes() : 0;
    }
}
