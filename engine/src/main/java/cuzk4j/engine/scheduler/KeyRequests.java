package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Evicted;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Preloaded;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Rank;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An operator's preloads and evictions. */
final class KeyRequests {
    private record Eviction(long id, List<Key> keys, long bytes) {}

    private final Context context;
    private final WorkQueue queue;
    private final Circuits circuits;
    private final List<ScheduledCard> cards;
    private final List<Eviction> evictions = new ArrayList<>();

    KeyRequests(Context context, WorkQueue queue, Circuits circuits, List<ScheduledCard> cards) {
        this.context = context;
        this.queue = queue;
        this.circuits = circuits;
        this.cards = cards;
    }

    long preload(CircuitState circuit, @Nullable Failure closed) {
        long id = context.nextId();
        if (closed != null) {
            context.emit(new Command.RequestFailed(id, closed));
        } else {
            enqueue(id, circuit, true);
        }
        return id;
    }

    /** Loads again what was preloaded, for a card that has lost it. */
    void restore(CircuitState circuit) {
        enqueue(context.nextId(), circuit, false);
    }

    /** Bulk preloads share one priority, so that they are served in the order in which they were asked for. */
    private void enqueue(long id, CircuitState circuit, boolean asked) {
        Priority priority = circuit.policy.urgent() ? circuit.policy.priority() : Priority.NORMAL;
        queue.add(new Preload(id, circuit, new Rank(priority, id, 0), context.now, asked));
    }

    long evict(CircuitState circuit) {
        long id = context.nextId();
        List<Key> keys = circuit.keys.values().stream().filter(Key::holdsMemory).toList();
        if (circuit.policy.urgent() && !keys.isEmpty()) {
            String message = "%s is never evicted, since its proofs are due within seconds".formatted(circuit.id);
            context.emit(new Command.RequestFailed(id, new Failure(Failure.Cause.INPUT, message)));
            return id;
        }
        long deviceBytes =
                keys.stream().mapToLong(key -> key.placed.deviceBytes()).sum();
        evictions.add(new Eviction(id, keys, deviceBytes + circuit.chargedBytes() + circuit.pinnedBytes()));
        circuit.preloaded = false;
        circuit.retireKeys();
        return id;
    }

    /** Replaces keys whose files have changed. A PoSt that is under way first ends with the key that it has. */
    void replaceOutdated(Predicate<CircuitState> mayLoad) {
        for (CircuitState circuit : circuits.all()) {
            if (circuit.outdated && !(circuit.policy.deadline() && queue.hasWorkFor(circuit))) {
                circuit.refresh();
                if (circuit.preloaded && mayLoad.test(circuit)) {
                    restore(circuit);
                }
            }
        }
    }

    void answerFinished() {
        for (QueueEntry entry : queue.entries()) {
            if (entry instanceof Preload preload) {
                answerIfLoaded(preload, requireNonNull(preload.circuit));
            }
        }
        for (Eviction eviction : List.copyOf(evictions)) {
            if (eviction.keys.stream().noneMatch(key -> key.circuit.keys.containsValue(key))) {
                evictions.remove(eviction);
                context.emit(
                        new Command.EvictionDone(eviction.id, new Evicted(!eviction.keys.isEmpty(), eviction.bytes)));
            }
        }
    }

    /** It is done when every card has the key or has refused it, and the first witness buffer is there. */
    private void answerIfLoaded(Preload preload, CircuitState circuit) {
        List<ScheduledCard> serving = cards.stream().filter(circuit::servedBy).toList();
        boolean allocating = circuit.buffers.size() == 1 && circuit.buffers.getFirst().state == Buffer.State.ALLOCATING;
        if (serving.isEmpty() || serving.stream().anyMatch(preload::wants) || allocating) {
            preload.waited = true;
            return;
        }
        circuit.preloaded = true;
        if (circuit.outage != null && circuit.outage.ofPreload()) {
            circuit.outage = null;
        }
        queue.remove(preload);
        Duration waited = context.since(preload.arrivedAt);
        if (preload.asked) {
            context.emit(new Command.PreloadDone(preload.id, new Preloaded(!preload.waited, waited)));
        }
    }
}
