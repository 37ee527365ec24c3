package cuzk4j.server.wire;

import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Snapshot.KeyStatus;
import cuzk4j.filecoin.model.CircuitId;
import java.util.List;
import java.util.function.ToLongFunction;

/** One circuit's parameters over all cards, which is how cuzk reports them. */
public record LoadedCircuit(CircuitId id, List<KeyStatus> keys) {
    public static List<LoadedCircuit> all(Snapshot now) {
        return now.keys().stream()
                .map(KeyStatus::circuit)
                .distinct()
                .map(id -> of(now, id))
                .toList();
    }

    /** It has no keys if the circuit is on no card. */
    static LoadedCircuit of(Snapshot now, CircuitId id) {
        return new LoadedCircuit(
                id, now.keys().stream().filter(key -> key.circuit().equals(id)).toList());
    }

    public long bytes() {
        return cardBytes() + hostBytes();
    }

    public long cardBytes() {
        return keys.stream().mapToLong(key -> key.footprint().deviceBytes()).sum();
    }

    public long hostBytes() {
        return shared(key -> key.footprint().hostBytes());
    }

    public long fileBytes() {
        return shared(key -> key.footprint().fileBytes());
    }

    int jobs() {
        return (int) shared(KeyStatus::jobs);
    }

    /** Cards share the host's copy, the file and the jobs, so those are not added up. */
    private long shared(ToLongFunction<KeyStatus> figure) {
        return keys.stream().mapToLong(figure).max().orElse(0);
    }
}
