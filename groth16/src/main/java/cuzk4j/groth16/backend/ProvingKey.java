package cuzk4j.groth16.backend;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.List;
import java.util.Optional;

/**
 * A circuit and its bases, loaded on a back end. {@link Prover#assemble} makes a proof of the results of its two tasks.
 * What is final in a witness must stay unchanged while a task that reads it is open.
 */
public interface ProvingKey extends AutoCloseable {
    /** A pass that follows a witness takes it in about so many parts. More of them would cost more additions. */
    int FOLLOWING_PARTS = 4;

    /** A pass that reads the file costs the same for any group, so it takes up to four sectors' partitions. */
    int MAX_GROUP = 40;

    Circuit circuit();

    VerifyingKey verifyingKey();

    /** The results of the two tasks fit together only if they come from keys of the same form. */
    default KeyForm form() {
        return KeyForm.PLAIN;
    }

    /** Where the bases are now. Any thread may ask. */
    Footprint footprint();

    /** Why bases could not be moved in the background, if they could not. The back end then moves none of this key's. */
    default Optional<RuntimeException> moveFailure() {
        return Optional.empty();
    }

    /**
     * The sum of h_i·H_i over the coefficients of h = (a·b - c) / (x^n - 1). A step throws {@link
     * UnsatisfiedException}, before the costly work, if the witness breaks a constraint.
     */
    Task<G1> quotient(Witness witness);

    /** One pass over L, A and B for up to {@link #maxGroup} witnesses, which may belong to different jobs. */
    Task<List<WitnessSums>> sums(List<Witness> group);

    /** Whether {@link #sums} takes witnesses that are still being written, and stays behind their watermarks. */
    default boolean followsWitness() {
        return false;
    }

    /** At most {@link #MAX_GROUP}. It may change as the bases move. Any thread may ask. */
    int maxGroup();

    /** Evicts the key. Call it on the back end's thread, with no task of this key open. */
    @Override
    void close();
}
