package cuzk4j.filecoin.circuit;

import static cuzk4j.filecoin.circuit.MerkleGadgets.allocateSiblings;
import static cuzk4j.filecoin.circuit.MerkleGadgets.include;

import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.SnapChallenge;
import cuzk4j.filecoin.vanilla.SnapPartition;
import cuzk4j.filecoin.vanilla.SnapShape;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.filecoin.vanilla.TreeShape.Hasher;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import cuzk4j.r1cs.synthesis.Bits;
import cuzk4j.r1cs.synthesis.ConstraintSystem;
import cuzk4j.r1cs.synthesis.FastFiller;
import cuzk4j.r1cs.synthesis.Numbers;
import cuzk4j.r1cs.synthesis.PlainFiller;
import cuzk4j.r1cs.synthesis.Recorder;
import cuzk4j.r1cs.synthesis.Selection;
import cuzk4j.r1cs.synthesis.Sum;
import cuzk4j.r1cs.synthesis.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * SnapDeals. The circuit derives its own challenges, and at each the new replica is the old one plus rho times the new
 * data. A partition hashes the top of its part of tree D once, from the apex leaves, so that its paths can end there.
 */
public final class SnapCircuit {
    private static final int INPUTS = 5;

    private final SnapShape shape;
    private final Bits partitionBits;
    private final Bits hSelect;
    private final Wire phi;
    private final Wire oldRoot;
    private final Wire newRoot;
    private final List<Wire> apexLeaves;
    private final List<Bits> challengedNodes;

    /** Lays out what all challenges share. */
    private SnapCircuit(ConstraintSystem cs, SnapShape shape, Supplier<SnapPartition> partition) {
        this.shape = shape;
        Wire packed = Numbers.expose(
                cs, () -> Fr.of(shape.partitionAndHSelect(partition.get().index())));
        Bits selectors = Numbers.split(
                cs, packed, shape.partitionBits() + shape.hValues().size());
        partitionBits = selectors.slice(0, shape.partitionBits());
        hSelect = selectors.slice(shape.partitionBits(), selectors.length());
        Wire partitionIndex = Numbers.pack(cs, partitionBits);

        Wire commROld = Numbers.expose(cs, () -> partition.get().commROld());
        Wire commDNew = Numbers.expose(cs, () -> partition.get().commDNew());
        Wire commRNew = Numbers.expose(cs, () -> partition.get().commRNew());
        phi = randomness(cs, commDNew, commROld);

        Wire commC = cs.allocate(() -> partition.get().commC());
        oldRoot = cs.allocate(() -> partition.get().oldRoot());
        newRoot = cs.allocate(() -> partition.get().newRoot());
        apexLeaves = Numbers.allocate(
                cs, shape.apexLeaves(), i -> partition.get().apexLeaves().get(i));
        Supplier<MerklePath> firstDataPath =
                () -> partition.get().challenges().getFirst().data();
        List<List<Wire>> abovePartition =
                allocateSiblings(cs, shape.dataTree(), firstDataPath, shape.randomBits(), shape.logNodes());

        cs.equate(Hashes.poseidon(cs, List.of(commC, oldRoot)), commROld);
        cs.equate(Hashes.poseidon(cs, List.of(commC, newRoot)), commRNew);
        include(cs, Hasher.SHA256, shape.randomBits(), partitionBits, abovePartition, apexRoot(cs), commDNew);
        challengedNodes = deriveChallenges(cs, commRNew, partitionIndex);
    }

    public static Circuit compile(SnapShape shape) {
        return Recorder.compile(INPUTS, cs -> synthesize(cs, shape, Recorder.noValues()));
    }

    /** Overwrites a witness of the partition's circuit, one challenge to a work item. */
    public static void fill(SnapPartition partition, Witness witness, Workers workers) {
        FastFiller.fill(witness, workers, cs -> synthesize(cs, partition.shape(), () -> partition));
    }

    /** The same values as {@link #fill}, gadget by gadget. */
    public static void fillPlainly(SnapPartition partition, Witness witness) {
        PlainFiller.fill(witness, cs -> synthesize(cs, partition.shape(), () -> partition));
    }

    private static void synthesize(ConstraintSystem cs, SnapShape shape, Supplier<SnapPartition> partition) {
        SnapCircuit common = new SnapCircuit(cs, shape, partition);
        cs.finishWith(
                shape.challenges(),
                shape.challenges(),
                (part, i) -> common.challenge(
                        part,
                        common.challengedNodes.get(i),
                        () -> partition.get().challenges().get(i)));
    }

    private Wire apexRoot(ConstraintSystem cs) {
        List<Wire> row = apexLeaves;
        for (int height = shape.apexLevel(); row.size() > 1; height++) {
            List<Wire> above = new ArrayList<>();
            for (int i = 0; i < row.size(); i += 2) {
                above.add(Hashes.node(cs, Hasher.SHA256, height, row.subList(i, i + 2)));
            }
            row = above;
        }
        return row.getFirst();
    }

    /** Cuts the partition's digests into node numbers, and puts the partition's own number on top of each. */
    private List<Bits> deriveChallenges(ConstraintSystem cs, Wire commRNew, Wire partitionIndex) {
        List<Bits> nodes = new ArrayList<>();
        int size = shape.randomBits();
        for (int digest = 0; digest < shape.digests(); digest++) {
            Wire index = Numbers.define(
                    cs, Sum.zero().plus(Fr.of(shape.digests()), partitionIndex).plus(Fr.of(digest)));
            Bits bits = Numbers.split(cs, randomness(cs, commRNew, index), Numbers.BITS);
            for (int i = 0; i < shape.challengesPerDigest(); i++) {
                nodes.add(bits.slice(i * size, (i + 1) * size).append(partitionBits));
            }
        }
        return nodes.subList(0, shape.challenges());
    }

    private void challenge(ConstraintSystem cs, Bits node, Supplier<SnapChallenge> challenge) {
        Wire rho = randomness(cs, phi, highBits(cs, node));
        Wire oldLeaf = cs.allocate(() -> challenge.get().oldReplica().leaf());
        Wire data = cs.allocate(() -> challenge.get().data().leaf());
        Wire scaledData = Numbers.multiply(cs, Sum.of(data), Sum.of(rho));
        Wire newLeaf = Numbers.define(cs, Sum.of(oldLeaf).plus(scaledData));
        includeInReplica(cs, node, () -> challenge.get().oldReplica(), oldLeaf, oldRoot);
        includeInReplica(cs, node, () -> challenge.get().newReplica(), newLeaf, newRoot);

        int height = shape.apexLevel();
        Wire apexLeaf = Selection.select(cs, node.slice(height, shape.randomBits()), apexLeaves);
        List<List<Wire>> siblings =
                allocateSiblings(cs, shape.dataTree(), () -> challenge.get().data(), 0, height);
        include(cs, Hasher.SHA256, 0, node.slice(0, height), siblings, data, apexLeaf);
    }

    /** The node's top h bits: those for every choice of h, each times its selector, added up. */
    private Wire highBits(ConstraintSystem cs, Bits node) {
        Sum selected = Sum.zero();
        for (int i = 0; i < hSelect.length(); i++) {
            Wire top =
                    Numbers.pack(cs, node.slice(node.length() - shape.hValues().get(i), node.length()));
            selected.plus(Numbers.multiply(cs, Sum.of(top), Sum.of(hSelect.get(i))));
        }
        return Numbers.define(cs, selected);
    }

    private void includeInReplica(ConstraintSystem cs, Bits node, Supplier<MerklePath> path, Wire leaf, Wire root) {
        TreeShape tree = shape.replicaTree();
        include(cs, tree.hasher(), 0, node, allocateSiblings(cs, tree, path, 0, tree.levels()), leaf, root);
    }

    private static Wire randomness(ConstraintSystem cs, Wire key, Wire message) {
        return cs.poseidon(SnapShape.randomnessHash(), List.of(key, message));
    }
}
