package cuzk4j.engine.scheduler;

import cuzk4j.filecoin.model.CircuitId;
import java.util.List;
import java.util.Map;

/**
 * What is known of the parameter files.
 *
 * @param watched the circuits whose files are looked at
 * @param problems those of them that cannot be served, each with the reason
 * @param damaged those whose file does not have the published digest, each with the reason
 * @param remedies for those two, how to get the right file
 */
public record Availability(
        List<CircuitId> watched,
        Map<CircuitId, String> problems,
        Map<CircuitId, String> damaged,
        Map<CircuitId, String> remedies) {
    public static final Availability UNKNOWN = new Availability(List.of(), Map.of(), Map.of(), Map.of());
}
