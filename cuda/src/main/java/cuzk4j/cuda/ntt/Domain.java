package cuzk4j.cuda.ntt;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.math.Fr;

/**
 * The three transforms behind a quotient. With n rows, the coset 7·ω^i and z = 7^n - 1, the quotient is (d - c) / z,
 * where d interpolates a·b on the coset. All constant factors are folded into the transforms' tables.
 *
 * @param interpolate gives coefficients over z
 * @param toCoset evaluates on the coset
 * @param fromCoset gives coefficients times z, which turns a product of two values over z into d / z
 */
public record Domain(int logSize, Ntt interpolate, Ntt toCoset, Ntt fromCoset) {
    public static Domain layOut(Card card, int logSize, Carver tables) {
        Fr z = vanishing(logSize);
        Fr perRow = Fr.of(1L << logSize).invert();
        return new Domain(
                logSize,
                new Ntt(card, logSize, new Ntt.Kind(false, Fr.ONE, perRow.multiply(z.invert())), tables),
                new Ntt(card, logSize, new Ntt.Kind(true, Fr.GENERATOR, Fr.ONE), tables),
                new Ntt(card, logSize, new Ntt.Kind(false, Fr.GENERATOR, perRow.multiply(z)), tables));
    }

    /** z: the value of x^n - 1 everywhere on the coset. */
    public static Fr vanishing(int logSize) {
        return Fr.GENERATOR.pow(1L << logSize).subtract(Fr.ONE);
    }

    public void prepare() {
        interpolate.prepare();
        toCoset.prepare();
        fromCoset.prepare();
    }

    public long vectorBytes() {
        return (long) Fr.BYTES << logSize;
    }
}
