package cuzk4j.cuda.prover;

import cuzk4j.cuda.plan.MemoryNeeds;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;

/** Which key to load, in which lane, and the memory that it needs. */
public record KeyRequest(Circuit circuit, SrsSource source, Lane lane, MemoryNeeds needs) {
    public static KeyRequest of(Limits limits, Circuit circuit, SrsSource source, Lane lane) {
        MemoryNeeds needs = MemoryNeeds.of(limits, circuit, source.prepared(), source instanceof SeededSrs);
        return new KeyRequest(circuit, source, lane, needs);
    }

    /** For a set-up, which needs the tables and the scratch but keeps no bases. */
    public KeyRequest withoutBases() {
        return new KeyRequest(circuit, source, lane, needs.withoutBases());
    }
}
