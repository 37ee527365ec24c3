package cuzk4j.cuda.plan;

import cuzk4j.groth16.backend.Footprint;
import java.util.List;

/**
 * The {@link Planner}'s answer.
 *
 * @param leastScratch the part of the bulk lane's scratch that its keys cannot do without
 * @param spareBytes held for the tables of later keys, so that these need not displace bases
 * @param footprints in the order of the demands
 */
public record MemoryPlan(long leastScratch, long scratchBytes, long spareBytes, List<Footprint> footprints) {}
