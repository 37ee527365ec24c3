package cuzk4j.filecoin.snap;

import cuzk4j.filecoin.vanilla.SnapShape;
import cuzk4j.math.Fr;
import java.math.BigInteger;

/** What SnapDeals derives from its commitments: the challenges, and the factors that encode the new data. */
final class SnapRandomness {
    private SnapRandomness() {}

    /** A partition's nodes, which lie in its own slice of the sector. */
    static long[] challenges(SnapShape shape, Fr commRNew, int partition) {
        int bits = shape.randomBits();
        long[] nodes = new long[shape.challenges()];
        for (int j = 0; j < shape.digests(); j++) {
            BigInteger digest = SnapShape.randomnessHash()
                    .hash(commRNew, Fr.of((long) partition * shape.digests() + j))
                    .toBigInteger();
            int first = j * shape.challengesPerDigest();
            for (int i = first; i < Math.min(first + shape.challengesPerDigest(), nodes.length); i++) {
                long group = digest.shiftRight((i - first) * bits).longValue() & ((1L << bits) - 1);
                nodes[i] = ((long) partition << bits) | group;
            }
        }
        return nodes;
    }

    static Fr phi(Fr commDNew, Fr commROld) {
        return SnapShape.randomnessHash().hash(commDNew, commROld);
    }

    /** A node of the new replica: the old one, plus the data times the rho of the node's region. */
    static Fr encode(SnapShape shape, Fr phi, long node, Fr old, Fr data) {
        Fr rho = SnapShape.randomnessHash().hash(phi, Fr.of(node >>> (shape.logNodes() - shape.h())));
        return old.add(data.multiply(rho));
    }
}
