package cuzk4j.cuda.task;

import cuzk4j.math.curve.Group;
import java.util.Map;
import java.util.OptionalInt;

/**
 * The sizes at which work is cut up. Tests shrink them, to reach at small sizes the paths that large circuits take.
 *
 * @param slabBytes bases move between the tiers in slabs of this size
 * @param residentBytes the most that the bases of one key of the bulk lane may take on the card
 * @param passEntries the additions that an MSM sorts at once, unless one window has more
 * @param witnessBytes the field variables that are uploaded at once when a witness does not fit
 * @param wholeWitness whether a witness that does fit is uploaded whole
 * @param affineRounds fixes what an MSM's plan otherwise chooses
 * @param speeds what that plan goes by. A group that is missing is estimated from the card's bandwidth.
 */
public record Limits(
        long slabBytes,
        long residentBytes,
        int passEntries,
        long witnessBytes,
        boolean wholeWitness,
        OptionalInt affineRounds,
        Map<Group<?>, Speeds> speeds) {
    public static final Limits DEFAULT =
            new Limits(96 << 20, Long.MAX_VALUE, 1 << 27, 96 << 20, true, OptionalInt.empty(), Map.of());

    /** What a reader takes from a file at once. It holds whole points of either group. */
    public long pieceBytes() {
        return slabBytes / 16;
    }

    public Limits withAffineRounds(int rounds) {
        return new Limits(
                slabBytes, residentBytes, passEntries, witnessBytes, wholeWitness, OptionalInt.of(rounds), speeds);
    }

    public Limits withSpeeds(Map<Group<?>, Speeds> measured) {
        return new Limits(slabBytes, residentBytes, passEntries, witnessBytes, wholeWitness, affineRounds, measured);
    }
}
