package cuzk4j.filecoin;

import static cuzk4j.filecoin.ProofRequest.EMPTY;

import cuzk4j.filecoin.circuit.PorepCircuit;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import java.util.Arrays;
import java.util.List;

/** The proof of replication that ends sealing ("C2"). */
final class PorepScheme implements ProofScheme {
    @Override
    public Numbers registeredProofs() {
        return SealProof.NUMBERS;
    }

    @Override
    public int partitions(SectorSize size) {
        return PorepShape.of(size.logNodes()).partitions();
    }

    @Override
    public String fileStem(SectorSize size) {
        PorepShape shape = PorepShape.of(size.logNodes());
        String tree = ParameterNames.tree(size);
        return ParameterNames.stem(
                "stacked-proof-of-replication-" + tree + "-sha256_hasher",
                "layered_drgporep::PublicParams{ graph: stacked_graph::StackedGraph{expansion_degree: 8 base_graph: "
                        + "drgraph::BucketGraph{size: " + (1L << size.logNodes())
                        + "; degree: 6; hasher: poseidon_hasher} }, challenges: LayerChallenges { layers: "
                        + shape.layers() + ", max_count: " + shape.challenges() + " }, tree: " + tree + " }");
    }

    @Override
    public Circuit compile(SectorSize size) {
        return PorepCircuit.compile(PorepShape.of(size.logNodes()));
    }

    /** As in cuzk, the C1 JSON names the proof: the request's own number and sector size are not looked at. */
    @Override
    public Statement decode(ProofRequest request, Workers workers) {
        Phase1 phase1 = Phase1Reader.read(Phase1Wrapper.unwrap(request.vanillaProof(), workers));
        requireSet("comm_r", phase1.commR().toBytes());
        requireSet("comm_d", phase1.commD().toBytes());
        requireSet("seed", phase1.seed());
        Fr replicaId =
                phase1.proof().replicaId(request.minerId(), request.sectorNumber(), phase1.ticket(), phase1.commD());
        if (!replicaId.equals(phase1.replicaId())) {
            throw new InvalidRequestException(
                    "replica_id is not that of miner %s and sector %s, under this ticket, comm_d and %s"
                            .formatted(
                                    Long.toUnsignedString(request.minerId()),
                                    Long.toUnsignedString(request.sectorNumber()),
                                    phase1.proof().name()));
        }
        return PorepStatement.of(phase1);
    }

    @Override
    public ProofRequest sample(RegisteredProof proof, SampleOptions options, Workers workers) {
        byte[] json = Phase1Writer.write(PorepSample.seal(new SealProof(proof), options, workers), workers);
        return new ProofRequest(
                proof.kind(),
                proof.number(),
                proof.size().bytes(),
                options.sector(),
                options.miner(),
                Phase1Wrapper.wrap(json, options.sector(), proof.size()),
                List.of(),
                EMPTY,
                0,
                EMPTY,
                EMPTY,
                EMPTY);
    }

    /** Filecoin's library takes 32 zero bytes for a value that was never filled in. */
    private static void requireSet(String name, byte[] value) {
        if (Arrays.equals(value, new byte[value.length])) {
            throw new InvalidRequestException(name + " is all zero");
        }
    }
}
