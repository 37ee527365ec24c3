package cuzk4j.filecoin.model;

import cuzk4j.filecoin.vanilla.InvalidRequestException;

/** One of the chain's proof numbers. They have a meaning only within a kind; others are refused. */
public record RegisteredProof(ProofKind kind, long number) {
    private static final SectorSize[] SIZES = SectorSize.values();

    /**
     * The numbers of a kind's registered proofs, which come in families of one for each sector size.
     *
     * @param current the first number of the family that providers use today
     */
    public record Numbers(int first, int last, int current) {}

    public RegisteredProof {
        Numbers known = numbers(kind);
        if (number < known.first() || number > known.last()) {
            throw new InvalidRequestException("registered_proof %s is not one of %s's, which are %d to %d"
                    .formatted(Long.toUnsignedString(number), kind.displayName(), known.first(), known.last()));
        }
    }

    public static Numbers numbers(ProofKind kind) {
        return switch (kind) {
            case POREP -> new Numbers(0, 19, 5);
            case SNAP, WINNING_POST -> new Numbers(0, 4, 0);
            case WINDOW_POST -> new Numbers(5, 14, 10);
        };
    }

    /** The request's proof. Its sector size must agree, unless it is absent. */
    public static RegisteredProof of(ProofRequest request) {
        RegisteredProof proof = new RegisteredProof(request.kind(), request.registeredProof());
        if (request.sectorSize() != 0 && request.sectorSize() != proof.size().bytes()) {
            throw new InvalidRequestException("sector_size is %s, but registered_proof %d is for %s sectors"
                    .formatted(
                            Long.toUnsignedString(request.sectorSize()),
                            proof.number(),
                            proof.size().displayName()));
        }
        return proof;
    }

    public SectorSize size() {
        return SIZES[(int) number % SIZES.length];
    }

    /** Which family of five the number lies in, from 0. */
    public int family() {
        return (int) number / SIZES.length;
    }

    public CircuitId circuitId() {
        return new CircuitId(kind, size());
    }
}
