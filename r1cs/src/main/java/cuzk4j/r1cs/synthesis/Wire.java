package cuzk4j.r1cs.synthesis;

/** A variable, read as a number. */
public record Wire(int variable) implements Signal {
    public static final Wire ONE = new Wire(0);
}
