package cuzk4j.math;

import java.lang.foreign.MemorySegment;

/** A point of BLS12-381's group on the twist, over the quadratic extension. The static methods are short for those of {@link #GROUP}. */
public final class G2 extends Point<G2> {
    public static final int AFFINE_BYTES = 192;
    public static final int JACOBIAN_BYTES = 288;
    public static final Group<G2> GROUP = new Group<>(Blst.Curve.P2, AFFINE_BYTES, G2::new);
    public static final G2 GENERATOR = GROUP.generator();
    public static final G2 INFINITY = GROUP.infinity();

    private G2(long[] limbs) {
        super(limbs);
    }

    public static G2 decompress(byte[] encoded) {
        return GROUP.decompress(encoded);
    }

    public static G2 deserialize(byte[] encoded) {
        return GROUP.deserialize(encoded);
    }

    public static G2 fromJacobian(MemorySegment coordinates) {
        return GROUP.fromJacobian(coordinates);
    }

    public static G2 fromAffine(MemorySegment coordinates) {
        return GROUP.fromAffine(coordinates);
    }

    @Override
    public Group<G2> group() {
        return GROUP;
    }
}
