package cuzk4j.filecoin.porep;

import static cuzk4j.filecoin.model.ProofRequest.EMPTY;

import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.ProofScheme;
import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.util.Arrays;
import java.util.List;

/** The proof of replication that ends sealing ("C2"). */
public final class PorepScheme implements ProofScheme {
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
