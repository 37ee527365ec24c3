package cuzk4j.groth16;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Centre.Offset;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import java.util.List;

/** A term Mᵀ·θᵀ(f·G) of a prepared key's L′ - L, with a matrix M and a factor f for each row. */
public enum Shift {
    /** f = β. */
    A,
    /** f = α. */
    B,
    /** f = -1, on the padding too. */
    C;

    private static final Fr MINUS_ONE = Fr.ONE.negate();

    /** Those that are not zero. */
    public static List<Shift> of(Centre centre) {
        return centre.hasBeta() ? List.of(A, B, C) : List.of(B, C);
    }

    public Matrix matrix(Template template) {
        return switch (this) {
            case A -> template.a();
            case B -> template.b();
            case C -> template.c();
        };
    }

    public Fr factor(Offset offset) {
        return switch (this) {
            case A -> offset.beta();
            case B -> offset.alpha();
            case C -> MINUS_ONE;
        };
    }
}
