package cuzk4j.cuda.ntt;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import java.util.List;

/**
 * The transforms behind a quotient. With n rows, the coset 7·ω^i and z = 7^n - 1, a plain key's quotient is (d - c) / z,
 * where d interpolates a·b on the coset. All constant factors are folded into the transforms' tables.
 *
 * @param interpolate gives coefficients over z
 * @param toCoset evaluates on the coset
 * @param fromCoset gives coefficients times z, which turns a product of two values over z into d / z
 * @param toSlopes multiplies each coefficient by z and by its index, and evaluates on the domain
 */
public record Domain(int logSize, Ntt interpolate, Ntt toCoset, Ntt fromCoset, Ntt toSlopes) {
    public static Domain layOut(int logSize, Carver tables) {
        Fr z = vanishing(logSize);
        Fr perRow = Fr.of(1L << logSize).invert();
        return new Domain(
                logSize,
                new Ntt(logSize, Ntt.Direction.INVERSE, Fr.ONE, perRow.multiply(z.invert()), tables),
                new Ntt(logSize, Ntt.Direction.FORWARD, Fr.GENERATOR, Fr.ONE, tables),
                new Ntt(logSize, Ntt.Direction.INVERSE, Fr.GENERATOR, perRow.multiply(z), tables),
                new Ntt(logSize, Ntt.Direction.FORWARD_TIMES_INDEX, Fr.ONE, z, tables));
    }

    /** z: the value of x^n - 1 everywhere on the coset. */
    public static Fr vanishing(int logSize) {
        return Fr.GENERATOR.pow(1L << logSize).subtract(Fr.ONE);
    }

    public void prepare(Card card) {
        List.of(interpolate, toCoset, fromCoset, toSlopes).forEach(ntt -> ntt.prepare(card));
    }

    /** θ = x·d/dx: replaces a polynomial's values on the domain by those of x times its derivative. */
    public void differentiate(Script script, TaskStage stage, Card card, Region values) {
        script.add(stage, () -> interpolate.run(card, values));
        script.add(stage, () -> toSlopes.run(card, values));
    }

    public long vectorBytes() {
        return (long) Fr.BYTES << logSize;
    }
}
