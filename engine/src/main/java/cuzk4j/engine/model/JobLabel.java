package cuzk4j.engine.model;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * What an operator knows a job by. Numbers are unsigned.
 *
 * @param requestId as the first caller sent it; it may be empty
 * @param sector the sector of a sealing job; a PoSt has none
 * @param postPartition the partition of its deadline that a WindowPoSt proves
 */
public record JobLabel(String requestId, long miner, OptionalLong sector, OptionalInt postPartition) {
    public static JobLabel of(String requestId, ProofRequest request) {
        return new JobLabel(
                requestId,
                request.minerId(),
                KindPolicy.of(request.kind()).deadline()
                        ? OptionalLong.empty()
                        : OptionalLong.of(request.sectorNumber()),
                request.kind() == ProofKind.WINDOW_POST
                        ? OptionalInt.of(request.partitionIndex())
                        : OptionalInt.empty());
    }

    public boolean isSector(long ofMiner, long number) {
        return miner == ofMiner && sector.equals(OptionalLong.of(number));
    }
}
