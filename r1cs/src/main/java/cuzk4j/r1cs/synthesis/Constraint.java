package cuzk4j.r1cs.synthesis;

/** One row: a · b = c. */
public record Constraint(Sum a, Sum b, Sum c) {
    /** left · 1 = right. */
    public static Constraint equality(Sum left, Sum right) {
        return new Constraint(left, Sum.one(), right);
    }
}
