package cuzk4j.cuda.plan;

import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.r1cs.Circuit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Where the bases of parameter files would live on a card that need not be at hand.
 *
 * @param scratchBytes of both lanes
 * @param headroomBytes what stays free for other processes: less than was asked for, if the keys cannot run otherwise
 */
public record Forecast(Map<Circuit, Footprint> footprints, long scratchBytes, long headroomBytes) {
    /** What the driver takes for a process, on the largest consumer cards. */
    public static final long CONTEXT_BYTES = 600L << 20;

    public record Key(Circuit circuit, boolean prepared, Lane lane) {}

    /**
     * Plans all keys as loaded together.
     *
     * @param freeBytes the card's memory that other processes leave
     * @throws InsufficientMemoryException if they cannot run in it
     */
    public static Forecast of(long freeBytes, CudaOptions options, PlacementHints hints, List<Key> keys) {
        Map<Circuit, Footprint> footprints = new HashMap<>();
        keys.stream()
                .filter(key -> key.lane() == Lane.URGENT)
                .forEach(key ->
                        footprints.put(key.circuit(), new Footprint(needs(key).baseBytes(), 0)));
        List<Key> bulk = keys.stream().filter(key -> key.lane() == Lane.BULK).toList();
        List<KeyDemand> demands = bulk.stream()
                .map(key -> new KeyDemand(needs(key), hints.usageOf(key.circuit()), true, OptionalLong.empty()))
                .toList();

        long urgent = Planner.URGENT_SCRATCH + Planner.URGENT_KEYS;
        long least = urgent + Planner.leastBytes(demands);
        long limit = options.limit(freeBytes, CONTEXT_BYTES);
        if (least > limit) {
            throw new InsufficientMemoryException("The card", least + CONTEXT_BYTES, limit + CONTEXT_BYTES);
        }
        long room = Math.min(limit, freeBytes - CONTEXT_BYTES - options.headroomBytes());
        MemoryPlan plan = Planner.place(demands, room - urgent, hints.hostBytes(), Limits.DEFAULT);
        for (int i = 0; i < bulk.size(); i++) {
            footprints.put(bulk.get(i).circuit(), plan.footprints().get(i));
        }
        return new Forecast(
                footprints,
                plan.scratchBytes() + Planner.URGENT_SCRATCH,
                Math.min(options.headroomBytes(), freeBytes - CONTEXT_BYTES - least));
    }

    private static MemoryNeeds needs(Key key) {
        return MemoryNeeds.of(Limits.DEFAULT, key.circuit(), key.prepared(), false);
    }
}
