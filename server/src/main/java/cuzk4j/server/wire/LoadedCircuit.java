package cuzk4j.server.wire;

import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One circuit's parameters over all cards, which is how cuzk reports them. */
public record LoadedCircuit(
        CircuitId id, boolean loaded, long cardBytes, long hostBytes, int jobs, Duration idle, boolean evictable) {
    public static List<LoadedCircuit> of(Snapshot snapshot) {
        Map<CircuitId, LoadedCircuit> circuits = new LinkedHashMap<>();
        for (Snapshot.KeyStatus key : snapshot.keys()) {
            LoadedCircuit onCard = new LoadedCircuit(
                    key.circuit(),
                    key.loaded(),
                    key.footprint().deviceBytes(),
                    key.footprint().hostBytes(),
                    key.jobs(),
                    key.idle(),
                    key.evictable());
            circuits.merge(key.circuit(), onCard, LoadedCircuit::plus);
        }
        return List.copyOf(circuits.values());
    }

    public long bytes() {
        return cardBytes + hostBytes;
    }

    /** Cards share the host's copy and the jobs, so those are not added up. */
    private LoadedCircuit plus(LoadedCircuit other) {
        return new LoadedCircuit(
                id,
                loaded || other.loaded,
                cardBytes + other.cardBytes,
                Math.max(hostBytes, other.hostBytes),
                Math.max(jobs, other.jobs),
                idle.compareTo(other.idle) < 0 ? idle : other.idle,
                evictable && other.evictable);
    }
}
