package cuzk4j.groth16.params;

import cuzk4j.groth16.Trapdoor;

/** Bases that a back end computes for itself from known secrets. */
public record SeededSrs(Trapdoor trapdoor, boolean prepared) implements SrsSource {
    /** The plain form. */
    public SeededSrs(Trapdoor trapdoor) {
        this(trapdoor, false);
    }
}
