package cuzk4j.filecoin.merkle;

import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Checks the paths that a request opens in one tree, and hashes the nodes that neighbouring paths share only once. */
public final class TreeCheck {
    private record Opening(MerklePath path, long node, Supplier<String> place) {}

    private final TreeShape shape;
    private final Fr root;
    private final String rootName;
    private final List<Opening> openings = new ArrayList<>();

    public TreeCheck(TreeShape shape, Fr root, String rootName) {
        this.shape = shape;
        this.root = root;
        this.rootName = rootName;
    }

    /** Adds a path that has to open {@code node}, with its name for a message. */
    public void expect(MerklePath path, long node, Supplier<String> place) {
        openings.add(new Opening(path, node, place));
    }

    /** What is wrong with the leftmost bad path, if there is one. */
    public Optional<String> fault(Workers workers, int pathsPerItem) {
        openings.sort(Comparator.comparingLong(Opening::node));
        int items = Math.ceilDiv(openings.size(), pathsPerItem);
        List<Optional<String>> faults = Parallel.map(workers, items, 1, item -> {
            int from = item * pathsPerItem;
            return fault(openings.subList(from, Math.min(from + pathsPerItem, openings.size())));
        });
        return faults.stream().flatMap(Optional::stream).findFirst();
    }

    /** Throws the {@link #fault}. */
    public void run(Workers workers) {
        Optional<String> fault = fault(workers, 32);
        if (fault.isPresent()) {
            throw new InvalidRequestException(fault.get());
        }
    }

    private Optional<String> fault(List<Opening> neighbours) {
        Climber climber = new Climber();
        for (Opening opening : neighbours) {
            MerklePath path = opening.path();
            if (path.index() != opening.node()) {
                return Optional.of("%s opens node %d, but must open node %d"
                        .formatted(opening.place().get(), path.index(), opening.node()));
            }
            if (!path.root().equals(root)) {
                return Optional.of(opening.place().get() + " names a root that is not " + rootName);
            }
            if (!climber.rootOf(path).equals(root)) {
                return Optional.of(opening.place().get() + " is a broken Merkle path: it does not lead to " + rootName);
            }
        }
        return Optional.empty();
    }

    /** Remembers the last hash at each level, and reuses it when the next path has the very same children there. */
    private final class Climber {
        private final long[][] lastChildren = new long[shape.levels()][];
        private final Fr[] lastParent = new Fr[shape.levels()];

        Fr rootOf(MerklePath path) {
            long[] node = new long[4];
            path.leaf().store(node, 0);
            for (int level = 0; level < shape.levels(); level++) {
                long[] children = new long[4 * shape.arity(level)];
                path.children(level, node, 0, children);
                if (!Arrays.equals(children, lastChildren[level])) {
                    lastChildren[level] = children;
                    lastParent[level] = Nodes.parent(shape.hasher(), children, shape.arity(level));
                }
                lastParent[level].store(node, 0);
            }
            return Fr.load(node, 0);
        }
    }
}
