package cuzk4j.groth16.prepare;

import java.util.function.IntConsumer;

/**
 * A part of a derivation. It runs as a row of units, none of which changes what it reads, so after a kill the first
 * unit that was not recorded can simply run again.
 */
interface Step {
    int units();

    /**
     * Runs the units from {@code first} on.
     *
     * @param done is called for each in order, on any thread, once its result is on the disk
     */
    void run(int first, IntConsumer done);

    /** Deletes what only this unit needed. */
    void release(int unit);
}
