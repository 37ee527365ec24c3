package cuzk4j.filecoin.post;

import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.vanilla.PostShape;
import java.util.List;
import java.util.Optional;

/** WindowPoSt: one partition of many sectors, with ten challenges each. */
public final class WindowPostScheme extends PostScheme {
    private static final int V1_FAMILY = 1;

    @Override
    PostShape shape(SectorSize size) {
        return PostShape.window(size.logNodes());
    }

    @Override
    int challengesPerSector(SectorSize size) {
        return shape(size).challenges();
    }

    /** Under V1 a sector's challenges depend on its place among all partitions. Under V1_1 they do not. */
    @Override
    long firstCounter(RegisteredProof proof, int partitionIndex, int i) {
        PostShape shape = shape(proof.size());
        long place = Integer.toUnsignedLong(partitionIndex) * shape.sectors() + i;
        return proof.family() == V1_FAMILY ? place * shape.challenges() : 0;
    }

    @Override
    Optional<RegisteredProof> otherVersion(RegisteredProof proof) {
        int family = SectorSize.values().length;
        return Optional.of(
                new RegisteredProof(proof.kind(), proof.number() + (proof.family() == V1_FAMILY ? family : -family)));
    }

    @Override
    List<ChallengedSector> inCircuit(ChallengedSector sector) {
        return List.of(sector);
    }
}
