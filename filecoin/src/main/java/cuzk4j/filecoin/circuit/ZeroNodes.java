package cuzk4j.filecoin.circuit;

import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.vanilla.TreeShape.Hasher;
import cuzk4j.math.Fr;
import java.util.List;
import java.util.stream.Stream;

/** Tree D over zeros, whose nodes at one height are all the same. */
final class ZeroNodes {
    private static final List<Fr> BY_HEIGHT =
            Stream.iterate(Fr.ZERO, ZeroNodes::parent).limit(Integer.SIZE).toList();

    private ZeroNodes() {}

    /** The leaves have height 0. */
    static Fr at(int height) {
        return BY_HEIGHT.get(height);
    }

    private static Fr parent(Fr child) {
        long[] children = new long[2 * Fr.BYTES / Long.BYTES];
        child.store(children, 0);
        child.store(children, 1);
        return Nodes.parent(Hasher.SHA256, children, 2);
    }
}
