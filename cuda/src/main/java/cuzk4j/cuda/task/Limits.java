package cuzk4j.cuda.task;

import java.util.OptionalInt;

/**
 * The sizes at which work is cut up. Tests shrink them, to reach at small sizes the paths that large circuits take.
 *
 * @param leastBytes the card memory, beside the context, without which the back end does not start
 * @param urgentBytes the urgent lane's scratch
 * @param blockBytes bases are loaded, kept on the host and divided between host and card in blocks of this size
 * @param residentBytes the most that one key's bases may take on the card
 * @param passEntries the additions that an MSM sorts at once, unless one window has more
 * @param witnessBytes the field variables that are uploaded at once when a witness does not fit
 * @param wholeWitness whether a witness that does fit is uploaded whole
 * @param affineRounds fixes what the planner otherwise chooses
 */
public record Limits(
        long leastBytes,
        long urgentBytes,
        long blockBytes,
        long residentBytes,
        int passEntries,
        long witnessBytes,
        boolean wholeWitness,
        OptionalInt affineRounds) {
    /** The least memory holds the two vectors of a 2^27 domain, its tables, and WinningPoSt beside them. */
    public static final Limits DEFAULT =
            new Limits(9200L << 20, 192 << 20, 384 << 20, Long.MAX_VALUE, 1 << 27, 96 << 20, true, OptionalInt.empty());
}
