package cuzk4j.groth16;

/** Bases that a back end computes for itself from known secrets. */
public record SeededSrs(Trapdoor trapdoor) implements SrsSource {}
