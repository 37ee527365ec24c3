package cuzk4j.r1cs.synthesis;

/**
 * A constant, or a variable that is already constrained to be 0 or 1, or the complement of one.
 *
 * @param literal twice the variable, plus one for the complement; variable 0 stands for false here
 */
public record Bit(int literal) {
    public static final Bit FALSE = new Bit(0);
    public static final Bit TRUE = new Bit(1);

    static Bit of(int variable) {
        return new Bit(variable << 1);
    }

    /** The complement, which costs nothing. */
    public Bit not() {
        return new Bit(literal ^ 1);
    }

    int variable() {
        return literal >>> 1;
    }

    boolean isNegated() {
        return (literal & 1) != 0;
    }

    boolean isConstant() {
        return variable() == 0;
    }

    boolean isFalse() {
        return equals(FALSE);
    }

    boolean isTrue() {
        return equals(TRUE);
    }
}
