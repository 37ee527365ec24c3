package cuzk4j.filecoin.post;

import cuzk4j.filecoin.circuit.PostCircuit;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.PostPartition;
import cuzk4j.filecoin.vanilla.PostShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A WindowPoSt partition or a WinningPoSt.
 *
 * @param requested the sectors as the request has them
 * @param inCircuit the same paths as the circuit takes them, before a short partition is filled up
 * @param mismatch why sectors answer other challenges than the request's, if any do
 */
record PostStatement(
        CircuitId circuitId,
        PostShape shape,
        List<ChallengedSector> requested,
        List<ChallengedSector> inCircuit,
        Optional<String> mismatch)
        implements Statement {

    @Override
    public long heapBytes() {
        long paths = shape.challenges() * (Nodes.pathHeapBytes(shape.replicaTree()) + Long.BYTES);
        return inCircuit.size() * (paths + 5 * Nodes.HEAP_BYTES);
    }

    @Override
    public void check(Workers workers) {
        PostEntry.checkAll(requested, mismatch, workers);
    }

    @Override
    public void checkBeforeWitness(Workers workers) {
        if (!requested.stream().allMatch(ChallengedSector::claimsTheRightLeaves)) {
            check(workers);
        }
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        Objects.checkIndex(partition, 1);
        List<Fr> inputs = new ArrayList<>();
        for (int i = 0; i < shape.sectors(); i++) {
            ChallengedSector sector = inCircuit.get(Math.min(i, inCircuit.size() - 1));
            inputs.add(sector.sector().commR());
            for (long leaf : sector.leaves()) {
                inputs.add(Fr.of(leaf));
            }
        }
        return inputs;
    }

    @Override
    public void fillWitness(int partition, Witness out, Workers workers) {
        if (!PostCircuit.fill(decoded(partition), out, workers)) {
            check(workers);
        }
    }

    @Override
    public void fillWitnessPlainly(int partition, Witness out) {
        PostCircuit.fillPlainly(decoded(partition), out);
    }

    private PostPartition decoded(int partition) {
        Objects.checkIndex(partition, 1);
        return new PostPartition(
                shape, inCircuit.stream().map(ChallengedSector::sector).toList());
    }
}
