package cuzk4j.r1cs;

import cuzk4j.math.Fr;

/** Values of variables, which are read and written one at a time. */
public interface Assignment {
    Fr value(int variable);

    /** The value of a variable that is a bit. It is false for the constant one. */
    boolean bit(int variable);

    void set(int variable, Fr value);
}
