package cuzk4j.filecoin.snap;

import cuzk4j.filecoin.circuit.SnapCircuit;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.merkle.Sha256;
import cuzk4j.filecoin.merkle.TreeCheck;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.SnapChallenge;
import cuzk4j.filecoin.vanilla.SnapPartition;
import cuzk4j.filecoin.vanilla.SnapShape;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.util.List;
import java.util.function.Supplier;

/** A SnapDeals update, in partitions that share the three public commitments. */
record SnapStatement(CircuitId circuitId, List<SnapPartition> decoded) implements Statement {
    @Override
    public long heapBytes() {
        SnapShape shape = decoded.getFirst().shape();
        long challenge = 2 * Nodes.pathHeapBytes(shape.replicaTree()) + Nodes.pathHeapBytes(shape.dataTree());
        return decoded.size() * (shape.challenges() * challenge + (long) shape.apexLeaves() * Nodes.HEAP_BYTES);
    }

    @Override
    public void check(Workers workers) {
        decoded.forEach(SnapStatement::checkCommitments);
        SnapPartition first = decoded.getFirst();
        List<long[]> nodes = Parallel.map(
                workers, decoded.size(), 1, k -> SnapRandomness.challenges(first.shape(), first.commRNew(), k));
        checkPaths(nodes, workers);
        Parallel.forEach(workers, decoded.size(), k -> {
            checkApex(decoded.get(k));
            checkEncoding(decoded.get(k), nodes.get(k));
        });
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        SnapPartition part = decoded.get(partition);
        return List.of(
                Fr.of(part.shape().partitionAndHSelect(partition)), part.commROld(), part.commDNew(), part.commRNew());
    }

    @Override
    public void fillWitness(int partition, Witness out, Workers workers) {
        SnapCircuit.fill(decoded.get(partition), out, workers);
    }

    @Override
    public void fillWitnessPlainly(int partition, Witness out) {
        SnapCircuit.fillPlainly(decoded.get(partition), out);
    }

    private static void checkCommitments(SnapPartition partition) {
        if (!Nodes.commR(partition.commC(), partition.oldRoot()).equals(partition.commROld())) {
            throw invalid(partition, "comm_r_old is not the hash of comm_c and the old replica's root");
        }
        if (!Nodes.commR(partition.commC(), partition.newRoot()).equals(partition.commRNew())) {
            throw invalid(partition, "comm_r_new is not the hash of comm_c and the new replica's root");
        }
    }

    private void checkPaths(List<long[]> nodes, Workers workers) {
        SnapPartition first = decoded.getFirst();
        SnapShape shape = first.shape();
        TreeCheck oldReplica = new TreeCheck(shape.replicaTree(), first.oldRoot(), "the old replica's root");
        TreeCheck data = new TreeCheck(shape.dataTree(), first.commDNew(), "comm_d_new");
        TreeCheck newReplica = new TreeCheck(shape.replicaTree(), first.newRoot(), "the new replica's root");
        for (int k = 0; k < decoded.size(); k++) {
            for (int i = 0; i < shape.challenges(); i++) {
                SnapChallenge challenge = decoded.get(k).challenges().get(i);
                long node = nodes.get(k)[i];
                oldReplica.expect(challenge.oldReplica(), node, place(k, i, "proof_r_old"));
                data.expect(challenge.data(), node, place(k, i, "proof_d_new"));
                newReplica.expect(challenge.newReplica(), node, place(k, i, "proof_r_new"));
            }
        }
        data.run(workers);
        oldReplica.run(workers);
        newReplica.run(workers);
    }

    /** The circuit hashes the apex leaves to one node, and goes on from there along the first challenge's path. */
    private static void checkApex(SnapPartition partition) {
        SnapShape shape = partition.shape();
        MerklePath path = partition.challenges().getFirst().data();
        long[] node = new long[4];
        long[] children = new long[8];
        subtreeRoot(partition.apexLeaves()).store(node, 0);
        for (int level = shape.randomBits(); level < shape.logNodes(); level++) {
            path.children(level, node, 0, children);
            Nodes.parent(TreeShape.Hasher.SHA256, children, 2).store(node, 0);
        }
        if (!Fr.load(node, 0).equals(partition.commDNew())) {
            throw invalid(partition, "apex_leafs do not lead to comm_d_new");
        }
    }

    private static Fr subtreeRoot(List<Fr> leaves) {
        if (leaves.size() == 1) {
            return leaves.getFirst();
        }
        int half = leaves.size() / 2;
        return Sha256.toField(
                subtreeRoot(leaves.subList(0, half)).toBytes(),
                subtreeRoot(leaves.subList(half, leaves.size())).toBytes());
    }

    private static void checkEncoding(SnapPartition partition, long[] nodes) {
        Fr phi = SnapRandomness.phi(partition.commDNew(), partition.commROld());
        for (int i = 0; i < nodes.length; i++) {
            SnapChallenge challenge = partition.challenges().get(i);
            Fr old = challenge.oldReplica().leaf();
            Fr encoded = SnapRandomness.encode(
                    partition.shape(), phi, nodes[i], old, challenge.data().leaf());
            if (!encoded.equals(challenge.newReplica().leaf())) {
                throw new InvalidRequestException(place(partition.index(), i, "proof_r_new")
                                .get() + " has a leaf that is not the old replica's with the new data encoded into it");
            }
        }
    }

    private static Supplier<String> place(int partition, int challenge, String path) {
        return () -> "vanilla_proofs[%d], challenge %d: %s".formatted(partition, challenge, path);
    }

    private static InvalidRequestException invalid(SnapPartition partition, String problem) {
        return new InvalidRequestException("vanilla_proofs[%d]: %s".formatted(partition.index(), problem));
    }
}
