package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Problem;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.backend.BackendInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The parts of a snapshot that are measured outside the scheduler.
 *
 * @param devices by card, for those that are open
 * @param loadProgress by key
 * @param passedOver what is wrong with prepared keys
 * @param seeded whether the parameters come from a seed, and not from files
 * @param problems those of the host and of the server
 * @param origin the time of day at which the scheduler's time was zero
 */
public record Readings(
        Map<Integer, BackendInfo> devices,
        Map<Long, Double> loadProgress,
        Availability files,
        Map<CircuitId, String> passedOver,
        boolean seeded,
        List<Problem> problems,
        Instant origin) {
    Instant instant(long nanos) {
        return origin.plusNanos(nanos);
    }
}
