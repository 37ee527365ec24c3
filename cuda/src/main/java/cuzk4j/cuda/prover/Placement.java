package cuzk4j.cuda.prover;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.Footprint;
import java.util.Map;

/**
 * Where a key goes.
 *
 * @param scratchBytes the size that its lane's scratch takes
 * @param residentBytes for each query that is loaded, how much of it stays on the card
 */
public record Placement(MemoryNeeds demand, long scratchBytes, Map<Query, Long> residentBytes, Footprint footprint) {}
