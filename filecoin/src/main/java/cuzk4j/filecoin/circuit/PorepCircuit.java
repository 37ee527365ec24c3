package cuzk4j.filecoin.circuit;

import static cuzk4j.filecoin.circuit.MerkleGadgets.includeAtPublicIndex;

import cuzk4j.filecoin.vanilla.Column;
import cuzk4j.filecoin.vanilla.PorepChallenge;
import cuzk4j.filecoin.vanilla.PorepPartition;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import cuzk4j.r1cs.synthesis.Bits;
import cuzk4j.r1cs.synthesis.ConstraintSystem;
import cuzk4j.r1cs.synthesis.FastFiller;
import cuzk4j.r1cs.synthesis.Numbers;
import cuzk4j.r1cs.synthesis.PlainFiller;
import cuzk4j.r1cs.synthesis.Recorder;
import cuzk4j.r1cs.synthesis.Sum;
import cuzk4j.r1cs.synthesis.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Proof of replication. For each challenged node, the labels follow from the parents' labels, and the replica is the
 * data plus the last label.
 */
public final class PorepCircuit {
    private static final int COMMON_INPUTS = 4;
    private static final int INPUTS_PER_CHALLENGE = PorepShape.PARENTS + 4;
    private static final int LABEL_HEADER_BITS = 512;

    private final PorepShape shape;
    private final Bits replicaId;
    private final Wire commD;
    private final Wire commRLast;
    private final Wire commC;

    /** Lays out what all challenges share. */
    private PorepCircuit(ConstraintSystem cs, PorepShape shape, Supplier<PorepPartition> partition) {
        this.shape = shape;
        replicaId = Hashes.bytes(cs, Numbers.expose(cs, () -> partition.get().replicaId()));
        commD = Numbers.expose(cs, () -> partition.get().commD());
        Wire commR = Numbers.expose(cs, () -> partition.get().commR());
        commRLast = cs.allocate(() -> partition.get().commRLast());
        commC = cs.allocate(() -> partition.get().commC());
        cs.equate(commR, Hashes.poseidon(cs, List.of(commC, commRLast)));
    }

    public static Circuit compile(PorepShape shape) {
        int inputs = COMMON_INPUTS + shape.challenges() * INPUTS_PER_CHALLENGE;
        return Recorder.compile(inputs, cs -> synthesize(cs, shape, Recorder.noValues()));
    }

    /** Overwrites a witness of the partition's circuit, one challenge to a work item. */
    public static void fill(PorepPartition partition, Witness witness, Workers workers) {
        FastFiller.fill(witness, workers, cs -> synthesize(cs, partition.shape(), () -> partition));
    }

    /** The same values as {@link #fill}, gadget by gadget. */
    public static void fillPlainly(PorepPartition partition, Witness witness) {
        PlainFiller.fill(witness, cs -> synthesize(cs, partition.shape(), () -> partition));
    }

    private static void synthesize(ConstraintSystem cs, PorepShape shape, Supplier<PorepPartition> partition) {
        PorepCircuit common = new PorepCircuit(cs, shape, partition);
        cs.finishWith(
                shape.challenges(),
                shape.challenges(),
                (part, i) -> common.challenge(
                        part, () -> partition.get().challenges().get(i)));
    }

    private void challenge(ConstraintSystem cs, Supplier<PorepChallenge> challenge) {
        Wire data = cs.allocate(() -> challenge.get().data().leaf());
        includeAtPublicIndex(cs, shape.dataTree(), () -> challenge.get().data(), data, commD);

        List<List<Wire>> parents = new ArrayList<>();
        for (int i = 0; i < PorepShape.PARENTS; i++) {
            int parent = i;
            parents.add(openColumn(cs, () -> challenge.get().parents().get(parent)));
        }

        Bits node = cs.bits(Long.SIZE, () -> new long[] {challenge.get().node()});
        Numbers.packIntoInput(cs, node);
        List<Wire> labels = new ArrayList<>();
        for (int layer = 0; layer < shape.layers(); layer++) {
            labels.add(label(cs, layer, node, Hashes.bytesOfEach(cs, parentLabels(parents, layer))));
        }

        Wire replica = Numbers.define(cs, Sum.of(labels.getLast()).plus(data));
        includeAtPublicIndex(cs, shape.replicaTree(), () -> challenge.get().replica(), replica, commRLast);
        includeColumn(cs, labels, () -> challenge.get().column());
    }

    private List<Wire> openColumn(ConstraintSystem cs, Supplier<Column> column) {
        List<Wire> labels = Numbers.allocate(
                cs, shape.layers(), layer -> column.get().labels().get(layer));
        includeColumn(cs, labels, column);
        return labels;
    }

    private void includeColumn(ConstraintSystem cs, List<Wire> labels, Supplier<Column> column) {
        includeAtPublicIndex(cs, shape.replicaTree(), () -> column.get().path(), Hashes.poseidon(cs, labels), commC);
    }

    /** The DRG parents' labels in this layer, then the expander parents' in the layer before, if there is one. */
    private static List<Wire> parentLabels(List<List<Wire>> columns, int layer) {
        List<Wire> labels = new ArrayList<>();
        for (int parent = 0; parent < (layer == 0 ? PorepShape.DRG_PARENTS : PorepShape.PARENTS); parent++) {
            labels.add(columns.get(parent).get(parent < PorepShape.DRG_PARENTS ? layer : layer - 1));
        }
        return labels;
    }

    /** SHA-256 over one block with the replica id, the layer (from 1) and the node, and then the parents in a cycle. */
    private Wire label(ConstraintSystem cs, int layer, Bits node, List<Bits> parents) {
        Bits header = replicaId
                .append(Bits.constant(layer + 1L, Integer.SIZE).reverse())
                .append(node.reverse());
        List<Bits> message = new ArrayList<>(List.of(header.slice(0, LABEL_HEADER_BITS)));
        for (int i = 0; i < PorepShape.LABEL_PARENTS; i++) {
            message.add(parents.get(i % parents.size()));
        }
        return Hashes.sha256(cs, Bits.concat(message));
    }
}
