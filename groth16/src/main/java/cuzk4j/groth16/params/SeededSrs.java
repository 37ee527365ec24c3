package cuzk4j.groth16.params;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Trapdoor;

/** Bases that a back end computes for itself from known secrets. */
public record SeededSrs(Trapdoor trapdoor, KeyFormat format) implements SrsSource {
    /** The plain form. */
    public SeededSrs(Trapdoor trapdoor) {
        this(trapdoor, KeyFormat.PLAIN);
    }

    /** The newest prepared format, or else the plain one. */
    public SeededSrs(Trapdoor trapdoor, boolean prepared) {
        this(trapdoor, prepared ? KeyFormat.NEWEST : KeyFormat.PLAIN);
    }
}
