package cuzk4j.math.curve;

import cuzk4j.math.Fr;
import cuzk4j.math.ffi.Blst;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An immutable point of G1 or G2, held as Jacobian X, Y and Z in Montgomery form. Z = 0 is infinity. */
public abstract sealed class Point<P extends Point<P>> permits G1, G2 {
    static final long SCALAR_BITS = 255;

    private final long[] limbs;

    Point(long[] limbs) {
        this.limbs = limbs;
    }

    public abstract Group<P> group();

    public P add(P other) {
        long[] sum = new long[limbs.length];
        Blst.run(functions().add(), MemorySegment.ofArray(sum), jacobian(), other.jacobian());
        return group().wrap(sum);
    }

    public P twice() {
        return add(group().wrap(limbs));
    }

    public P negate() {
        long[] negative = limbs.clone();
        Blst.call(functions().negate(), MemorySegment.ofArray(negative), true);
        return group().wrap(negative);
    }

    /** Takes the same time for every scalar, so it may handle the blinding factors. */
    public P multiply(Fr scalar) {
        long[] product = new long[limbs.length];
        MemorySegment bytes = MemorySegment.ofArray(scalar.toBytes());
        Blst.call(functions().multiply(), MemorySegment.ofArray(product), jacobian(), bytes, SCALAR_BITS);
        return group().wrap(product);
    }

    public boolean isInfinity() {
        return Arrays.stream(limbs, limbs.length / 3 * 2, limbs.length).allMatch(limb -> limb == 0);
    }

    /** Whether this is on the curve and in the subgroup, and is not infinity: what a proof's points must be. */
    public boolean isProper() {
        return !isInfinity() && isInGroup();
    }

    /** The encoding in proofs: x, big-endian, with three flags in its first byte. */
    public byte[] compress() {
        byte[] encoded = new byte[group().affineBytes() / 2];
        Blst.run(functions().compress(), MemorySegment.ofArray(encoded), jacobian());
        return encoded;
    }

    /** The encoding in parameter files: x and y, big-endian. */
    public byte[] serialize() {
        byte[] encoded = new byte[group().affineBytes()];
        Blst.run(functions().serialize(), MemorySegment.ofArray(encoded), affine());
        return encoded;
    }

    /** Writes x and y in Montgomery form at the start of the segment. Infinity is all zero. */
    public void storeAffine(MemorySegment segment) {
        segment.copyFrom(affine());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Point<?> that
                && limbs.length == that.limbs.length
                && (boolean) Blst.call(functions().isEqual(), jacobian(), that.jacobian());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(compress());
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(compress());
    }

    boolean isInGroup() {
        return (boolean) Blst.call(functions().isOnCurve(), jacobian())
                && (boolean) Blst.call(functions().isInGroup(), jacobian());
    }

    MemorySegment jacobian() {
        return MemorySegment.ofArray(limbs);
    }

    MemorySegment affine() {
        MemorySegment affine = MemorySegment.ofArray(new long[limbs.length / 3 * 2]);
        Blst.run(functions().toAffine(), affine, jacobian());
        return affine;
    }

    private Blst.Curve functions() {
        return group().functions();
    }
}
