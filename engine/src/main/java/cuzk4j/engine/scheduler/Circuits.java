package cuzk4j.engine.scheduler;

import cuzk4j.filecoin.model.CircuitId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every circuit that was ever asked for. */
final class Circuits {
    private final Map<CircuitId, CircuitState> byId = new LinkedHashMap<>();

    /** Witness buffers that have left their pools, because a card was lost while it read them. */
    final List<Buffer> quarantined = new ArrayList<>();

    CircuitState of(CircuitId id) {
        return byId.computeIfAbsent(id, CircuitState::new);
    }

    Collection<CircuitState> all() {
        return byId.values();
    }

    List<Key> keys() {
        List<Key> keys = new ArrayList<>();
        all().forEach(circuit -> keys.addAll(circuit.keys));
        return keys;
    }

    Stream<Key> keysOn(ScheduledCard card) {
        return keys().stream().filter(key -> key.card == card);
    }

    List<Buffer> buffers() {
        return all().stream().flatMap(circuit -> circuit.buffers.stream()).toList();
    }

    Optional<Key> key(long id) {
        return keys().stream().filter(key -> key.id == id).findAny();
    }

    Optional<Buffer> buffer(long id) {
        return Stream.concat(buffers().stream(), quarantined.stream())
                .filter(buffer -> buffer.id == id)
                .findAny();
    }

    long chargedBytes() {
        return all().stream().mapToLong(CircuitState::chargedBytes).sum();
    }

    /** Why work on the card is waiting for memory that other programs hold; null if none is. */
    @Nullable
    String shortage(ScheduledCard card) {
        for (Key key : keys()) {
            if (key.card == card && key.shortage() != null && !key.onTrial()) {
                return key.circuit.id + " is waiting: " + key.shortage();
            }
        }
        return card.shortage;
    }
}
