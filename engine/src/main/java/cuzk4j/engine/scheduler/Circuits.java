package cuzk4j.engine.scheduler;

import cuzk4j.filecoin.model.CircuitId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every circuit that was ever asked for. */
final class Circuits {
    private final Map<CircuitId, CircuitState> byId = new LinkedHashMap<>();

    CircuitState of(CircuitId id) {
        return byId.computeIfAbsent(id, CircuitState::new);
    }

    Collection<CircuitState> all() {
        return byId.values();
    }

    List<Key> keys() {
        return all().stream().flatMap(circuit -> circuit.keys.values().stream()).toList();
    }

    List<Buffer> buffers() {
        return all().stream().flatMap(circuit -> circuit.buffers.stream()).toList();
    }

    Optional<Key> key(long id) {
        return keys().stream().filter(key -> key.id == id).findAny();
    }

    Optional<Buffer> buffer(long id) {
        return buffers().stream().filter(buffer -> buffer.id == id).findAny();
    }

    long chargedBytes() {
        return all().stream().mapToLong(CircuitState::chargedBytes).sum();
    }
}
