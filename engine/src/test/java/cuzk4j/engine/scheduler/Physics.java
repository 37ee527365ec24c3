package cuzk4j.engine.scheduler;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SectorSize;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;

/** What things cost in the simulation, roughly as at 32 GiB, and how often they go wrong. */
final class Physics {
    static final long MIB = 1L << 20;
    static final long GIB = 1L << 30;

    /** The part of a bulk key that each quotient reads. It is the first to get a place on the card. */
    static final long QUOTIENT_BYTES = 12 * GIB;

    record Cost(
            int partitions,
            long requestBytes,
            long witnessBytes,
            long keyBytes,
            int witnessMillis,
            int quotientMillis,
            int sumsMillis,
            int loadMillis) {}

    final Random random;
    final Set<CircuitId> missingFiles = new HashSet<>();
    final Set<CircuitId> arrivingFiles = new HashSet<>();
    final Set<CircuitId> damagedFiles = new HashSet<>();

    /** The circuits that have a prepared key, and those among them whose prepared key gives wrong proofs. */
    final Set<CircuitId> preparedFiles = new HashSet<>();

    final Set<CircuitId> damagedPreparedFiles = new HashSet<>();

    final Set<CircuitId> suspendedPreparedFiles = new HashSet<>();

    /** Whether bases have a file to stay in, as on a card with real parameters. Otherwise they come from a seed. */
    boolean fromFiles = true;

    /** As on a real card, and not on the CPU back end. */
    boolean cardsFollowWitness = true;

    long diskBytesPerSecond = 3 * GIB;

    /** The chance of each kind of fault at each opportunity. */
    double faultRate;

    /** Whether durations vary by a factor of up to four either way. */
    boolean jitter;

    Physics(long seed) {
        random = new Random(seed);
    }

    static CircuitId circuit(ProofKind kind) {
        return new CircuitId(kind, SectorSize.GIB_32);
    }

    static Cost cost(ProofKind kind) {
        return switch (kind) {
            case POREP -> new Cost(10, 50 * MIB, 70 * MIB, 41 * GIB, 130, 700, 150, 20_000);
            case SNAP -> new Cost(16, 9 * MIB, 70 * MIB, 30 * GIB, 130, 700, 150, 15_000);
            case WINDOW_POST -> new Cost(1, 58 * MIB, 4 * GIB, 48 * GIB, 1000, 700, 2000, 25_000);
            case WINNING_POST -> new Cost(1, MIB / 6, 12 * MIB, 160 * MIB, 10, 10, 20, 100);
        };
    }

    long nanos(int millis) {
        return (long) (millis * 1e6 * (jitter ? Math.pow(4, random.nextDouble(-1, 1)) : 1));
    }

    boolean fault() {
        return random.nextDouble() < faultRate;
    }
}
