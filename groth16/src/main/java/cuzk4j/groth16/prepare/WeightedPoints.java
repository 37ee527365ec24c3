package cuzk4j.groth16.prepare;

import cuzk4j.groth16.Shift;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Centre;
import java.lang.foreign.MemorySegment;

/** α·G or β·G. The host multiplies, because all but one factor in a thousand are 0, ±1 or 2. */
record WeightedPoints(Points.Source g, Centre centre, Shift shift) implements Points.Source {
    private static final Fr MINUS_ONE = Fr.ONE.negate();
    private static final Fr TWO = Fr.of(2);

    @Override
    public void read(int first, MemorySegment points) {
        g.read(first, points);
        centre.forEach(
                first,
                first + Points.count(points),
                (offset, row) -> multiply(G1.GROUP.element(points, row - first), shift.factor(offset)));
    }

    @Override
    public void release(int unit) {
        g.release(unit);
    }

    private static void multiply(MemorySegment place, Fr factor) {
        if (factor.isZero()) {
            place.fill((byte) 0);
        } else if (factor.equals(MINUS_ONE)) {
            G1.fromAffine(place).negate().storeAffine(place);
        } else if (factor.equals(TWO)) {
            G1.fromAffine(place).twice().storeAffine(place);
        } else if (!factor.equals(Fr.ONE)) {
            G1.fromAffine(place).multiply(factor).storeAffine(place);
        }
    }
}
