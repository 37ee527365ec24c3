package cuzk4j.filecoin.post;

import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.vanilla.PostShape;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** WinningPoSt: one sector with 66 challenges, which the circuit takes as 66 sectors with one each. */
public final class WinningPostScheme extends PostScheme {
    @Override
    PostShape shape(SectorSize size) {
        return PostShape.winning(size.logNodes());
    }

    @Override
    int challengesPerSector(SectorSize size) {
        return shape(size).sectors();
    }

    @Override
    long firstCounter(RegisteredProof proof, int partitionIndex, int i) {
        return 0;
    }

    @Override
    Optional<RegisteredProof> otherVersion(RegisteredProof proof) {
        return Optional.empty();
    }

    @Override
    List<ChallengedSector> inCircuit(ChallengedSector sector) {
        return IntStream.range(0, sector.leaves().length).mapToObj(sector::only).toList();
    }
}
