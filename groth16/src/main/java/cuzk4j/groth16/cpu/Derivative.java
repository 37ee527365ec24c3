package cuzk4j.groth16.cpu;

import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/**
 * θ = X·d/dX on a polynomial's values over the domain: NTT(k·INTT(x)), where k is a coefficient's index.
 */
final class Derivative {
    private static final int GRAIN = 1 << 13;

    private final int size;
    private final Transform forward;
    private final Transform backward;

    Derivative(int logDomain, Arena arena) {
        size = 1 << logDomain;
        forward = new Transform(size, Fr.rootOfUnity(logDomain), arena);
        backward = new Transform(size, Fr.rootOfUnity(logDomain).invert(), arena);
    }

    /** Replaces each vector by θ of it. */
    List<Phase> apply(FrVector... vectors) {
        return sandwich(backward, forward, vectors);
    }

    /** The transposed map, INTT(k·NTT(x)), which moves θ from a sum's scalars to its bases. */
    List<Phase> applyTransposed(FrVector... vectors) {
        return sandwich(forward, backward, vectors);
    }

    /** n·INTT(x), from natural to bit-reversed order. */
    List<Phase> interpolateToReversed(FrVector vector) {
        return backward.toReversed(vector);
    }

    /** n·INTT(x), from bit-reversed to natural order. */
    List<Phase> interpolateFromReversed(FrVector vector) {
        return backward.fromReversed(vector);
    }

    /** Multiplies coefficients in bit-reversed order by k / n. */
    Phase timesIndex(FrVector vector) {
        Fr overSize = Fr.of(size).invert();
        return Phase.ranges(Transform.STAGE, size, GRAIN, 4, (from, to) -> {
            for (int i = from; i < to; i++) {
                Fr factor = Fr.of(ReversedPowers.reverse(i, size)).multiply(overSize);
                vector.set(i, vector.get(i).multiply(factor));
            }
        });
    }

    private List<Phase> sandwich(Transform first, Transform second, FrVector... vectors) {
        List<Phase> phases = new ArrayList<>();
        for (FrVector vector : vectors) {
            phases.addAll(first.toReversed(vector));
            phases.add(timesIndex(vector));
            phases.addAll(second.fromReversed(vector));
        }
        return phases;
    }
}
