package cuzk4j.cuda.plan;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.PlacementHints;
import java.util.OptionalLong;

/**
 * One key of the bulk lane, as the {@link Planner} sees it.
 *
 * @param hasFile without one, all bases that are not on the card must be in host memory
 * @param fixedBytes the bases on the card, for a key that has no file and is already loaded
 */
public record KeyDemand(MemoryNeeds needs, PlacementHints.Usage usage, boolean hasFile, OptionalLong fixedBytes) {
    /** How often a query's bases are expected to be read, which is what a byte of them is worth in a faster tier. */
    public double reads(Query query) {
        return query == Query.H ? usage.quotients() : Math.min(usage.quotients(), usage.sums());
    }
}
