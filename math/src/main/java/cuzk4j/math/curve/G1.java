package cuzk4j.math.curve;

import cuzk4j.math.ffi.Blst;
import java.lang.foreign.MemorySegment;

/** A point of BLS12-381's group over the base field. */
public final class G1 extends Point<G1> {
    public static final int AFFINE_BYTES = 96;
    public static final Group<G1> GROUP = new Group<>(Blst.Curve.P1, AFFINE_BYTES, G1::new);
    public static final G1 GENERATOR = GROUP.generator();
    public static final G1 INFINITY = GROUP.infinity();

    private G1(long[] limbs) {
        super(limbs);
    }

    public static G1 fromAffine(MemorySegment coordinates) {
        return GROUP.fromAffine(coordinates);
    }

    @Override
    public Group<G1> group() {
        return GROUP;
    }
}
