package cuzk4j.cuda.ntt;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import java.util.List;

/**
 * The transforms behind a quotient, for one form of key. There are n rows, and z = 7^n - 1. All constant factors are
 * folded into the transforms' tables.
 */
public sealed interface Domain {
    /**
     * A plain key's quotient is (d - c) / z, where d interpolates a·b on the coset 7·ω^i.
     *
     * @param toCoset evaluates on the coset
     * @param fromCoset gives coefficients times z, which turns a product of two values over z into d / z
     */
    record Plain(int logSize, Ntt interpolate, Ntt toCoset, Ntt fromCoset) implements Domain {
        public static Plain layOut(int logSize, BumpAllocator tables) {
            Fr scale = vanishing(logSize).multiply(Fr.of(1L << logSize).invert());
            return new Plain(
                    logSize,
                    interpolation(logSize, tables),
                    new Ntt(logSize, Ntt.Direction.FORWARD, Fr.GENERATOR, Fr.ONE, tables),
                    new Ntt(logSize, Ntt.Direction.INVERSE, Fr.GENERATOR, scale, tables));
        }

        @Override
        public void prepare(Card card) {
            List.of(interpolate, toCoset, fromCoset).forEach(ntt -> ntt.prepare(card));
        }
    }

    /** {@code toSlopes} multiplies each coefficient by z and by its index, and evaluates on the domain. */
    record Prepared(int logSize, Ntt interpolate, Ntt toSlopes) implements Domain {
        static Prepared layOut(int logSize, BumpAllocator tables) {
            return new Prepared(
                    logSize,
                    interpolation(logSize, tables),
                    new Ntt(logSize, Ntt.Direction.FORWARD_TIMES_INDEX, Fr.ONE, vanishing(logSize), tables));
        }

        @Override
        public void prepare(Card card) {
            List.of(interpolate, toSlopes).forEach(ntt -> ntt.prepare(card));
        }

        /** θ = x·d/dx: replaces a polynomial's values on the domain by those of x times its derivative. */
        public void differentiate(Script script, TaskStage stage, Card card, Region values) {
            script.add(stage, () -> interpolate.run(card, values));
            script.add(stage, () -> toSlopes.run(card, values));
        }
    }

    /** Only lays the tables out; {@link #prepare} fills them. */
    static Domain layOut(int logSize, boolean prepared, BumpAllocator tables) {
        return prepared ? Prepared.layOut(logSize, tables) : Plain.layOut(logSize, tables);
    }

    /** z: the value of x^n - 1 everywhere on the coset. */
    static Fr vanishing(int logSize) {
        return Fr.GENERATOR.pow(1L << logSize).subtract(Fr.ONE);
    }

    int logSize();

    /** Gives coefficients over z. */
    Ntt interpolate();

    void prepare(Card card);

    default long vectorBytes() {
        return (long) Fr.BYTES << logSize();
    }

    private static Ntt interpolation(int logSize, BumpAllocator tables) {
        Fr scale = vanishing(logSize).multiply(Fr.of(1L << logSize)).invert();
        return new Ntt(logSize, Ntt.Direction.INVERSE, Fr.ONE, scale, tables);
    }
}
