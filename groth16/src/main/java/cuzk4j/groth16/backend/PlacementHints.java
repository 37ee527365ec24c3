package cuzk4j.groth16.backend;

import cuzk4j.r1cs.Circuit;
import java.util.Map;

/**
 * What a back end needs to know to give the bases of all its keys their memory tiers.
 *
 * @param usage may name circuits that are not loaded yet
 * @param hostBytes the most host memory for bases that also have a file. All cards share it, and the copies in it.
 */
public record PlacementHints(Map<Circuit, Usage> usage, long hostBytes) {
    /** In force until another is given: the card holds what fits, and the rest stays in the files. */
    public static final PlacementHints DEFAULT = new PlacementHints(Map.of(), 0);

    /**
     * How much a circuit is expected to run. Only the ratios between circuits count.
     *
     * @param quotients passes over H, one for each partition
     * @param sums passes over L, A and B, one for each group of partitions
     * @param pinned whether bases that do not fit the card may take host memory
     */
    public record Usage(double quotients, double sums, boolean pinned) {
        /** For a circuit that the hints do not name. */
        public static final Usage RARE = new Usage(1, 1, false);
    }

    public PlacementHints {
        usage = Map.copyOf(usage);
    }

    public Usage usageOf(Circuit circuit) {
        return usage.getOrDefault(circuit, Usage.RARE);
    }
}
