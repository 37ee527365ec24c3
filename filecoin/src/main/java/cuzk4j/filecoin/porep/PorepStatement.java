package cuzk4j.filecoin.porep;

import cuzk4j.filecoin.circuit.PorepCircuit;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.PorepPartition;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Gatherers;

/**
 * A sealed sector's proof of replication.
 *
 * @param challenges what the chain derives for each partition, to which the paths are held
 */
record PorepStatement(Phase1 phase1, List<List<Challenge>> challenges) implements Statement {
    record Challenge(long node, long[] parents) {}

    static PorepStatement of(Phase1 phase1) {
        PorepShape shape = phase1.proof().shape();
        long[] nodes = phase1.proof().family() == SealProof.Family.SYNTHETIC
                ? PorepChallenges.synthetic(shape, phase1.replicaId(), phase1.commR(), phase1.seed())
                : PorepChallenges.interactive(shape, phase1.replicaId(), phase1.seed());
        StackedGraph graph = new StackedGraph(phase1.proof());
        return new PorepStatement(
                phase1,
                Arrays.stream(nodes)
                        .mapToObj(node -> new Challenge(node, graph.parents(node)))
                        .gather(Gatherers.windowFixed(shape.challenges()))
                        .toList());
    }

    @Override
    public CircuitId circuitId() {
        return phase1.proof().registered().circuitId();
    }

    @Override
    public long heapBytes() {
        PorepShape shape = phase1.proof().shape();
        long path = Nodes.pathHeapBytes(shape.replicaTree());
        long column = path + (shape.layers() + 1L) * Nodes.HEAP_BYTES;
        long challenge = Nodes.pathHeapBytes(shape.dataTree()) + path + (1 + PorepShape.PARENTS) * column;
        return challenge * shape.partitions() * shape.challenges();
    }

    @Override
    public void check(Workers workers) {
        new PorepCheck(this).run(workers);
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        List<Fr> inputs = new ArrayList<>(List.of(phase1.replicaId(), phase1.commD(), phase1.commR()));
        for (Challenge challenge : challenges.get(partition)) {
            Fr node = Fr.of(challenge.node());
            inputs.add(node); // for the path in tree D
            Arrays.stream(challenge.parents()).mapToObj(Fr::of).forEachOrdered(inputs::add);
            inputs.addAll(List.of(node, node, node)); // for the labels, and the paths in trees R and C
        }
        return inputs;
    }

    @Override
    public void fillWitness(int partition, Witness out, Workers workers) {
        PorepCircuit.fill(decoded(partition), out, workers);
    }

    @Override
    public void fillWitnessPlainly(int partition, Witness out) {
        PorepCircuit.fillPlainly(decoded(partition), out);
    }

    private PorepPartition decoded(int partition) {
        return new PorepPartition(
                phase1.proof().shape(),
                phase1.replicaId(),
                phase1.commD(),
                phase1.commR(),
                phase1.commC(),
                phase1.commRLast(),
                phase1.partitions().get(partition));
    }
}
