package cuzk4j.math.curve;

import cuzk4j.math.ffi.Blst;

/** A point of BLS12-381's group on the twist, over the quadratic extension. */
public final class G2 extends Point<G2> {
    public static final int AFFINE_BYTES = 192;
    public static final Group<G2> GROUP = new Group<>(Blst.Curve.P2, AFFINE_BYTES, G2::new);
    public static final G2 GENERATOR = GROUP.generator();
    public static final G2 INFINITY = GROUP.infinity();

    private G2(long[] limbs) {
        super(limbs);
    }

    @Override
    public Group<G2> group() {
        return GROUP;
    }
}
