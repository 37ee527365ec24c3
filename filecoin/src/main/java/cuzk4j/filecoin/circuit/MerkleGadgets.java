package cuzk4j.filecoin.circuit;

import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.filecoin.vanilla.TreeShape.Hasher;
import cuzk4j.r1cs.synthesis.Bits;
import cuzk4j.r1cs.synthesis.ConstraintSystem;
import cuzk4j.r1cs.synthesis.Numbers;
import cuzk4j.r1cs.synthesis.Selection;
import cuzk4j.r1cs.synthesis.Signal;
import cuzk4j.r1cs.synthesis.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Proofs that a leaf is in a Merkle tree. */
final class MerkleGadgets {
    private record PathKind(String gadget, TreeShape tree) {}

    private MerkleGadgets() {}

    /** The leaf's index becomes a public input. Each level allocates its own bits of the index, then its siblings. */
    static void includeAtPublicIndex(
            ConstraintSystem cs, TreeShape tree, Supplier<MerklePath> path, Wire leaf, Wire root) {
        wholePath(cs, new PathKind("public index", tree), List.of(leaf, root), () -> {
            List<Bits> index = new ArrayList<>(tree.levels());
            Wire node = leaf;
            for (int level = 0; level < tree.levels(); level++) {
                index.add(position(cs, tree, path, level));
                node = parent(cs, tree.hasher(), level, index.getLast(), node, siblings(cs, tree, path, level));
            }
            Numbers.packIntoInput(cs, Bits.concat(index));
            cs.equate(node, root);
        });
    }

    /** Free variables for the siblings of a path's levels from {@code from} up to {@code to}. */
    static List<List<Wire>> allocateSiblings(
            ConstraintSystem cs, TreeShape tree, Supplier<MerklePath> path, int from, int to) {
        List<List<Wire>> levels = new ArrayList<>();
        for (int level = from; level < to; level++) {
            levels.add(siblings(cs, tree, path, level));
        }
        return levels;
    }

    /**
     * The index and the siblings exist already. The tree has as many leaves as the index can name.
     *
     * @param height that of these leaves in the sector's whole tree
     */
    static void include(
            ConstraintSystem cs,
            Hasher hasher,
            int height,
            Bits index,
            List<List<Wire>> siblings,
            Wire leaf,
            Wire root) {
        TreeShape tree = new TreeShape(hasher, index.length());
        List<Signal> arguments = new ArrayList<>(List.of(index, leaf, root));
        siblings.forEach(arguments::addAll);
        wholePath(cs, new PathKind("given index", tree), arguments, () -> {
            Wire node = leaf;
            for (int level = 0; level < tree.levels(); level++) {
                Bits position = index.slice(tree.bitsBelow(level), tree.bitsBelow(level + 1));
                node = parent(cs, hasher, height + level, position, node, siblings.get(level));
            }
            cs.equate(node, root);
        });
    }

    /** A Poseidon path is small enough to be one template. A SHA-256 path is left as its compressions. */
    private static void wholePath(ConstraintSystem cs, PathKind kind, List<Signal> arguments, Runnable gadget) {
        if (kind.tree().hasher() == Hasher.SHA256) {
            gadget.run();
            return;
        }
        cs.piece(kind, arguments, () -> {
            gadget.run();
            return Bits.EMPTY;
        });
    }

    private static Bits position(ConstraintSystem cs, TreeShape tree, Supplier<MerklePath> path, int level) {
        return cs.bits(tree.bits(level), () -> new long[] {path.get().position(level)});
    }

    private static List<Wire> siblings(ConstraintSystem cs, TreeShape tree, Supplier<MerklePath> path, int level) {
        return Numbers.allocate(cs, tree.arity(level) - 1, i -> path.get().sibling(level, i));
    }

    private static Wire parent(
            ConstraintSystem cs, Hasher hasher, int height, Bits position, Wire node, List<Wire> siblings) {
        return Hashes.node(cs, hasher, height, Selection.insert(cs, position, node, siblings));
    }
}
