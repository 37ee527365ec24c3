package cuzk4j.filecoin;

import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;

/** Everything in which one kind of proof differs from another. */
interface ProofScheme {
    static ProofScheme of(ProofKind kind) {
        return switch (kind) {
            case POREP -> new PorepScheme();
            case SNAP -> new SnapScheme();
            case WINDOW_POST -> new WindowPostScheme();
            case WINNING_POST -> new WinningPostScheme();
        };
    }

    /**
     * The numbers of a kind's registered proofs, which come in families of one for each sector size.
     *
     * @param current the first number of the family that providers use today
     */
    record Numbers(int first, int last, int current) {}

    Numbers registeredProofs();

    default int partitions(SectorSize size) {
        return 1;
    }

    /** The most sectors that one request can be about. */
    default int sectors(SectorSize size) {
        return 1;
    }

    /** The name that Filecoin gives the parameter files, without the extension. */
    String fileStem(SectorSize size);

    Circuit compile(SectorSize size);

    Statement decode(ProofRequest request, Workers workers);

    ProofRequest sample(RegisteredProof proof, SampleOptions options, Workers workers);
}
