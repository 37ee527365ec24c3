package cuzk4j.math.curve;

import cuzk4j.math.ffi.Blst;
import java.lang.foreign.MemorySegment;

/** A product of pairings, held before the final exponentiation, so that a whole equation pays for only one. */
public final class Pairing {
    private static final int FP12_LIMBS = 72;

    private final MemorySegment value = MemorySegment.ofArray(new long[FP12_LIMBS]);

    private Pairing() {}

    /** e(p, q), where neither is infinity. */
    public static Pairing of(G1 p, G2 q) {
        if (p.isInfinity() || q.isInfinity()) {
            throw new IllegalArgumentException("blst's Miller loop does not take infinity");
        }
        Pairing pairing = new Pairing();
        Blst.run(Blst.MILLER_LOOP, pairing.value, q.affine(), p.affine());
        return pairing;
    }

    /** This times e(p, q), for any points. */
    public Pairing times(G1 p, G2 q) {
        if (p.isInfinity() || q.isInfinity()) {
            return this;
        }
        Pairing product = of(p, q);
        Blst.run(Blst.FP12_MULTIPLY, product.value, product.value, value);
        return product;
    }

    public boolean isOne() {
        MemorySegment power = MemorySegment.ofArray(new long[FP12_LIMBS]);
        Blst.run(Blst.FINAL_EXPONENTIATION, power, value);
        return (boolean) Blst.call(Blst.FP12_IS_ONE, power);
    }
}
