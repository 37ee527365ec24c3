package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import java.util.Arrays;
import java.util.stream.Stream;

/** A linear combination under construction. Its methods append terms to it, and a variable may repeat. */
public final class Sum {
    private static final Fr MINUS_ONE = Fr.ONE.negate();
    private static final Fr[] POWERS_OF_TWO = Stream.iterate(Fr.ONE, power -> power.add(power))
            .limit(Numbers.BITS)
            .toArray(Fr[]::new);

    private int[] variables = new int[4];
    private Fr[] coefficients = new Fr[4];
    private int size;

    private Sum() {}

    public static Sum zero() {
        return new Sum();
    }

    public static Sum one() {
        return of(Wire.ONE);
    }

    public static Sum of(Wire wire) {
        return zero().plus(wire);
    }

    public static Sum of(Bit bit) {
        return zero().plus(bit);
    }

    /** The number that these bits spell. */
    public static Sum of(Bits bits) {
        return zero().plusShifted(bits, 0);
    }

    public Sum plus(Wire wire) {
        return plus(Fr.ONE, wire);
    }

    public Sum minus(Wire wire) {
        return plus(MINUS_ONE, wire);
    }

    public Sum plus(Fr constant) {
        return plus(constant, Wire.ONE);
    }

    public Sum plus(Fr coefficient, Wire wire) {
        return append(coefficient, wire.variable());
    }

    Sum plus(Bit bit) {
        return plus(Fr.ONE, bit);
    }

    Sum minus(Bit bit) {
        return plus(MINUS_ONE, bit);
    }

    /** Adds the number that these bits spell, times 2^shift. */
    Sum plusShifted(Bits bits, int shift) {
        for (int i = 0; i < bits.length(); i++) {
            plus(POWERS_OF_TWO[shift + i], bits.get(i));
        }
        return this;
    }

    int size() {
        return size;
    }

    int variable(int term) {
        return variables[term];
    }

    Fr coefficient(int term) {
        return coefficients[term];
    }

    private Sum plus(Fr coefficient, Bit bit) {
        if (bit.isNegated()) {
            plus(coefficient);
        }
        return bit.isConstant() ? this : append(bit.isNegated() ? coefficient.negate() : coefficient, bit.variable());
    }

    private Sum append(Fr coefficient, int variable) {
        if (size == variables.length) {
            variables = Arrays.copyOf(variables, 2 * size);
            coefficients = Arrays.copyOf(coefficients, 2 * size);
        }
        variables[size] = variable;
        coefficients[size++] = coefficient;
        return this;
    }
}
