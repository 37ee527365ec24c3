package cuzk4j.filecoin.merkle;

import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A Merkle tree over up to two billion leaves that takes only thousands of hashes. Its leaves come in equal runs, which
 * may be one leaf long. Nodes inside a run are alike, and a subtree without any given run has a random root.
 */
public final class SampleTree {
    private static final int HASHES_PER_ITEM = 64;

    private final TreeShape shape;
    private final int runBits;
    private final long seed;

    /** By height, the nodes that follow from the given runs; those of one run share a key. */
    private final List<Map<Long, Fr>> known = new ArrayList<>();

    private SampleTree(TreeShape shape, int runBits, Map<Long, Fr> runs, long seed, Workers workers) {
        this.shape = shape;
        this.runBits = runBits;
        this.seed = seed;
        known.add(runs);
        for (int level = 0; level < shape.levels(); level++) {
            known.add(parents(level, workers));
        }
    }

    /** A tree that can open the given leaves, and no others. */
    public static SampleTree sparse(TreeShape shape, Map<Long, Fr> leaves, long seed, Workers workers) {
        return new SampleTree(shape, 0, leaves, seed, workers);
    }

    /** A tree that can open any leaf. The number of runs is a power of two. */
    public static SampleTree whole(TreeShape shape, List<Fr> runs, Workers workers) {
        Map<Long, Fr> byNumber = new HashMap<>();
        runs.forEach(value -> byNumber.put((long) byNumber.size(), value));
        return new SampleTree(
                shape, shape.logLeaves() - Integer.numberOfTrailingZeros(runs.size()), byNumber, 0, workers);
    }

    /** Random values for a {@link #whole} tree: enough runs that none spans two of SnapDeals' rho regions. */
    public static List<Fr> randomRuns(TreeShape shape, SplittableRandom random) {
        List<Fr> runs = new ArrayList<>();
        for (int i = 0; i < 1 << Math.min(shape.logLeaves(), 10); i++) {
            runs.add(Nodes.random(random));
        }
        return runs;
    }

    /** {@link #randomRuns} in the first {@code filled} percent of a tree, rounded down to a run, and then zeros. */
    public static List<Fr> dataRuns(TreeShape shape, int filled, SplittableRandom random) {
        List<Fr> runs = randomRuns(shape, random);
        Collections.fill(runs.subList(runs.size() * filled / 100, runs.size()), Fr.ZERO);
        return runs;
    }

    public Fr root() {
        return node(shape.levels(), 0);
    }

    public Fr node(int height, long index) {
        Fr node = known.get(height).get(index >>> alikeBits(height));
        return node != null ? node : Nodes.random(new SplittableRandom(seed ^ (((long) height << 40) | index)));
    }

    public MerklePath open(long leaf) {
        long[] siblings = new long[4 * shape.siblings()];
        int next = 0;
        for (int level = 0; level < shape.levels(); level++) {
            long own = leaf >>> shape.bitsBelow(level);
            long first = own - own % shape.arity(level);
            for (long child = first; child < first + shape.arity(level); child++) {
                if (child != own) {
                    node(level, child).store(siblings, next++);
                }
            }
        }
        return new MerklePath(shape, leaf, node(0, leaf), root(), siblings);
    }

    private Map<Long, Fr> parents(int level, Workers workers) {
        long[] keys = known.get(level).keySet().stream()
                .mapToLong(key -> (key << alikeBits(level)) >>> (shape.bits(level) + alikeBits(level + 1)))
                .distinct()
                .toArray();
        List<Fr> hashes =
                Parallel.map(workers, keys.length, HASHES_PER_ITEM, i -> hash(level, keys[i] << alikeBits(level + 1)));
        Map<Long, Fr> parents = new HashMap<>();
        for (int i = 0; i < keys.length; i++) {
            parents.put(keys[i], hashes.get(i));
        }
        return parents;
    }

    private Fr hash(int level, long parent) {
        int arity = shape.arity(level);
        long[] children = new long[4 * arity];
        for (int i = 0; i < arity; i++) {
            node(level, parent * arity + i).store(children, i);
        }
        return Nodes.parent(shape.hasher(), children, arity);
    }

    /** How many low bits of a node's index make no difference at this height. */
    private int alikeBits(int height) {
        return Math.max(0, runBits - shape.bitsBelow(height));
    }
}
