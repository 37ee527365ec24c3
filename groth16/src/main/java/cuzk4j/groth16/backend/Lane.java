package cuzk4j.groth16.backend;

/** A lane has its own scratch and runs one task at a time. The steps of the two lanes interleave freely. */
public enum Lane {
    BULK,
    /** For WinningPoSt and the known-answer test: domains up to 2^19. */
    URGENT
}
