package cuzk4j.groth16.cpu;

import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/**
 * The coefficients of h = (a·b - c) / (x^n - 1), in six transforms.
 *
 * <p>Write a·b = low + x^n·h. On the domain x^n = 1, so c = low + h. On the coset of g, x^n = g^n, so interpolating a·b
 * there gives d = low + g^n·h. Hence h = (d - c) / (g^n - 1), and c never has to be moved to the coset.
 */
final class CpuQuotient {
    /** The vectors a, b and c, and the coset's powers. A prepared key needs as many. */
    static final int VECTORS = 4;

    private static final int GRAIN = 1 << 13;

    private final RowValues values;
    private final int size;
    private final FrVector a;
    private final FrVector b;
    private final FrVector c;
    private final FrVector powers;
    private final Transform forward;
    private final Transform backward;

    CpuQuotient(Witness witness, Arena arena) {
        values = RowValues.allocate(witness, arena);
        size = 1 << witness.circuit().logDomain();
        a = values.a();
        b = values.b();
        c = values.c();
        powers = LazyMemory.vector(size, arena);
        Fr root = Fr.rootOfUnity(witness.circuit().logDomain());
        forward = new Transform(size, root, arena);
        backward = new Transform(size, root.invert(), arena);
    }

    /** After the phases: h's coefficients as plain numbers, lowest first. */
    FrVector coefficients() {
        return b;
    }

    List<Phase> phases() {
        List<Phase> phases = new ArrayList<>(values.phases());
        // A backward transform yields n times the coefficients.
        phases.add(ReversedPowers.fill(
                Transform.STAGE, powers, Fr.GENERATOR, Fr.of(size).invert()));
        phases.addAll(moveToCoset(a));
        phases.addAll(moveToCoset(b));
        phases.add(multiply(a, b));
        phases.addAll(backward.toReversed(a));
        phases.add(ReversedPowers.fill(Transform.STAGE, powers, Fr.GENERATOR.invert(), Fr.ONE));
        phases.add(multiply(a, powers));
        phases.addAll(backward.toReversed(c));
        phases.add(divide());
        return phases;
    }

    private List<Phase> moveToCoset(FrVector vector) {
        List<Phase> phases = new ArrayList<>(backward.toReversed(vector));
        phases.add(multiply(vector, powers));
        phases.addAll(forward.fromReversed(vector));
        return phases;
    }

    private Phase multiply(FrVector vector, FrVector factors) {
        return Phase.ranges(Transform.STAGE, size, GRAIN, 1, (from, to) -> {
            for (int i = from; i < to; i++) {
                vector.multiply(i, vector, i, factors, i);
            }
        });
    }

    /** From n·d in a and n·c in c, both in bit-reversed order, to h in b. */
    private Phase divide() {
        Fr divisor = Fr.GENERATOR.pow(size).subtract(Fr.ONE).multiply(Fr.of(size));
        Fr factor = divisor.invert().multiply(BoothWindows.TO_PLAIN);
        return Phase.ranges(Transform.STAGE, size, GRAIN, 3, (from, to) -> {
            try (Arena arena = Arena.ofConfined()) {
                FrVector constant = FrVector.of(arena, factor);
                for (int i = from; i < to; i++) {
                    a.subtract(i, a, i, c, i);
                    b.multiply(ReversedPowers.reverse(i, size), a, i, constant, 0);
                }
            }
        });
    }
}
