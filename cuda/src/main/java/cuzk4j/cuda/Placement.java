package cuzk4j.cuda;

import cuzk4j.groth16.Footprint;
import cuzk4j.groth16.Query;
import java.util.Map;

/**
 * Where a key goes.
 *
 * @param scratchBytes the size that its lane's scratch takes
 * @param residentBytes for each query that is loaded, how much of it stays on the card
 */
record Placement(Demand demand, long scratchBytes, Map<Query, Long> residentBytes, Footprint footprint) {}
