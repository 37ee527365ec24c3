package cuzk4j.filecoin.snap;

import cuzk4j.filecoin.codec.BincodeReader;
import cuzk4j.filecoin.codec.BincodeWriter;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.ProofScheme;
import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.filecoin.vanilla.SnapChallenge;
import cuzk4j.filecoin.vanilla.SnapPartition;
import cuzk4j.filecoin.vanilla.SnapShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.nio.ByteBuffer;
import java.util.List;

/** SnapDeals: new data encoded into a sealed sector. Each entry of the request is one partition. */
public final class SnapScheme implements ProofScheme {
    @Override
    public Statement decode(ProofRequest request, Workers workers) {
        CircuitId id = RegisteredProof.of(request).circuitId();
        SnapShape shape = SnapShape.of(id.size().logNodes());
        Fr commROld = Nodes.field("comm_r_old", request.commROld());
        Fr commRNew = Nodes.field("comm_r_new", request.commRNew());
        Fr commDNew = Nodes.field("comm_d_new", request.commDNew());
        if (request.vanillaProofs().size() != shape.partitions()) {
            throw new InvalidRequestException("vanilla_proofs has %d partitions, but %s takes %d"
                    .formatted(request.vanillaProofs().size(), id, shape.partitions()));
        }
        return new SnapStatement(id, Parallel.map(workers, shape.partitions(), 1, k -> {
            BincodeReader in = new BincodeReader(request, k);
            Fr commC = in.node("comm_c");
            List<Fr> apex = in.list(shape.apexLeaves(), "apex leaves", () -> in.node("an apex leaf"));
            List<SnapChallenge> challenges = in.list(shape.challenges(), "challenges", () -> read(in, shape));
            in.end();
            return new SnapPartition(shape, k, commROld, commDNew, commRNew, commC, apex, challenges);
        }));
    }

    @Override
    public ProofRequest sample(RegisteredProof proof, SampleOptions options, Workers workers) {
        SnapSample sector = new SnapSample(SnapShape.of(proof.size().logNodes()), options, workers);
        List<SnapPartition> partitions = Parallel.map(workers, proof.circuitId().partitions(), 1, sector::partition);
        SnapPartition first = partitions.getFirst();
        return new ProofRequest(
                proof.kind(),
                proof.number(),
                proof.size().bytes(),
                options.sector(),
                options.miner(),
                ProofRequest.EMPTY,
                Parallel.map(workers, partitions.size(), 1, k -> write(partitions.get(k))),
                ProofRequest.EMPTY,
                0,
                Nodes.toBuffer(first.commROld()),
                Nodes.toBuffer(first.commRNew()),
                Nodes.toBuffer(first.commDNew()));
    }

    private static SnapChallenge read(BincodeReader in, SnapShape shape) {
        return new SnapChallenge(in.path(shape.replicaTree()), in.path(shape.dataTree()), in.path(shape.replicaTree()));
    }

    private static ByteBuffer write(SnapPartition partition) {
        BincodeWriter out = new BincodeWriter();
        out.node(partition.commC());
        out.list(partition.apexLeaves(), out::node);
        out.list(partition.challenges(), challenge -> {
            out.path(challenge.oldReplica());
            out.path(challenge.data());
            out.path(challenge.newReplica());
        });
        return out.toBuffer();
    }
}
