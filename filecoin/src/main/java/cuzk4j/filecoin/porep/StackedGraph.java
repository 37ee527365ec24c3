package cuzk4j.filecoin.porep;

import static cuzk4j.filecoin.vanilla.PorepShape.DRG_PARENTS;
import static cuzk4j.filecoin.vanilla.PorepShape.EXPANDER_PARENTS;
import static java.nio.charset.StandardCharsets.US_ASCII;

import cuzk4j.filecoin.merkle.Blake2b;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Sha256;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.stream.LongStream;
import org.bouncycastle.crypto.engines.ChaChaEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** Which nodes a label depends on: six earlier ones in its own layer, and eight from anywhere in the layer before. */
final class StackedGraph {
    private static final int SAMPLED_PARENTS = DRG_PARENTS - 1;
    private static final int DRG_SEED_BYTES = 28;
    private static final int FEISTEL_ROUNDS = 3;

    private final boolean v1;
    private final byte[] drgSeed;
    private final LongBuffer feistelKeys;
    private final long edges;

    StackedGraph(SealProof proof) {
        v1 = proof.family() == SealProof.Family.V1;
        drgSeed = Sha256.hash("Filecoin_DRSample".getBytes(US_ASCII), proof.porepId());
        feistelKeys = Nodes.words(Sha256.hash("Filecoin_Feistel".getBytes(US_ASCII), proof.porepId()));
        edges = (long) EXPANDER_PARENTS << proof.shape().logNodes();
    }

    /** The DRG parents, then the expander parents. */
    long[] parents(long node) {
        LongStream expander =
                LongStream.range(0, EXPANDER_PARENTS).map(i -> expanderParent(node * EXPANDER_PARENTS + i));
        return LongStream.concat(LongStream.of(drgParents(node)), expander).toArray();
    }

    private long[] drgParents(long node) {
        long[] parents = new long[DRG_PARENTS];
        if (node > 1) {
            LongBuffer draws = draws(node);
            int firstSampled = v1 ? 0 : 1;
            for (int i = 0; i < SAMPLED_PARENTS; i++) {
                parents[firstSampled + i] = bucketSample(node, draws.get(), draws.get());
            }
            parents[v1 ? SAMPLED_PARENTS : 0] = node - 1;
        }
        return parents;
    }

    private LongBuffer draws(long node) {
        byte[] key = Nodes.littleEndian(32)
                .put(drgSeed, 0, DRG_SEED_BYTES)
                .putInt((int) node)
                .array();
        ChaChaEngine chaCha8 = new ChaChaEngine(8);
        chaCha8.init(true, new ParametersWithIV(new KeyParameter(key), new byte[8]));
        byte[] stream = new byte[2 * SAMPLED_PARENTS * Long.BYTES];
        chaCha8.processBytes(stream, 0, stream.length, stream, 0);
        return Nodes.words(stream);
    }

    /** On a line with five places to a node: draws a power of two, then a distance back between its half and itself. */
    private static long bucketSample(long node, long bucketDraw, long distanceDraw) {
        long place = node * SAMPLED_PARENTS;
        long farthest = Math.min(place, 2L << Long.remainderUnsigned(bucketDraw, bitsToCount(place)));
        long nearest = Math.max(2, farthest / 2);
        long distance = nearest + Long.remainderUnsigned(distanceDraw, farthest - nearest + 1);
        return (place - distance) / SAMPLED_PARENTS;
    }

    private long expanderParent(long edge) {
        long permuted = edge;
        do {
            permuted = feistel(permuted);
        } while (permuted >= edges);
        // V1 drops the high bits before it divides, which matters from 32 GiB on.
        return (v1 ? permuted & 0xffffffffL : permuted) / EXPANDER_PARENTS;
    }

    /** A permutation of the smallest power of four that holds the edges. */
    private long feistel(long value) {
        int halfBits = Math.ceilDiv(bitsToCount(edges), 2);
        long mask = (1L << halfBits) - 1;
        long left = value >>> halfBits;
        long right = value & mask;
        for (int round = 0; round < FEISTEL_ROUNDS; round++) {
            ByteBuffer message =
                    ByteBuffer.allocate(2 * Long.BYTES).putLong(right).putLong(feistelKeys.get(round));
            long mixed = left ^ (ByteBuffer.wrap(Blake2b.hash(message.array())).getLong() & mask);
            left = right;
            right = mixed;
        }
        return (left << halfBits) | right;
    }

    /** The logarithm to base 2, rounded up. */
    private static int bitsToCount(long count) {
        return Long.SIZE - Long.numberOfLeadingZeros(count - 1);
    }
}
