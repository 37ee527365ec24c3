package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Evicted;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Preloaded;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator's preloads and evictions. */
final class KeyRequests {
    private record Eviction(long id, List<Key> keys, long bytes) {}

    private final Context context;
    private final WorkQueue queue;

    private final List<ScheduledCard> cards;
    private final List<Eviction> evictions = new ArrayList<>();

    KeyRequests(Context context, WorkQueue queue, List<ScheduledCard> cards) {
        this.context = context;
        this.queue = queue;

        this.cards = cards;
    }

    long preload(CircuitState circuit, @Nullable Failure closed) {
        long id = context.nextId();
        if (closed != null) {
            context.emit(new Command.RequestFailed(id, closed));
        } else {
            queue.add(new Preload(id, circuit, context.now, true));
        }
        return id;
    }

    long evict(CircuitState circuit) {
        long id = context.nextId();
        List<Key> keys = circuit.keys.stream().filter(Key::holdsMemory).toList();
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

    void answerFinished() {
        for (QueueEntry entry : queue.entries()) {
            if (entry instanceof Preload preload) {
                answerIfLoaded(preload, requireNonNull(preload.circuit));
            }
        }
        for (Eviction eviction : List.copyOf(evictions)) {
            if (eviction.keys.stream().noneMatch(key -> key.holdsMemory() && key.circuit.keys.contains(key))) {
                evictions.remove(eviction);
                context.emit(
                        new Command.EvictionDone(eviction.id, new Evicted(!eviction.keys.isEmpty(), eviction.bytes)));
            }
        }
    }

    /** It is done when every card has the key or has refused it, and the first witness buffer is there. */
    private void answerIfLoaded(Preload preload, CircuitState circuit) {
        List<ScheduledCard> serving = cards.stream().filter(preload::servedBy).toList();
        boolean allocating = circuit.buffers.size() == 1 && circuit.buffers.getFirst().state == Buffer.State.ALLOCATING;
        if (serving.isEmpty() || serving.stream().anyMatch(preload::wants) || allocating) {
            preload.waited = true;
            return;
        }
        circuit.preloaded = true;
        if (circuit.hasFault(CircuitFault.Kind.PRELOAD_FAILED)) {
            circuit.fault = null;
        }
        queue.remove(preload);
        Duration waited = context.since(preload.arrivedAt);
        if (preload.asked) {
            context.emit(new Command.PreloadDone(preload.id, new Preloaded(!preload.waited, waited)));
        }
    }
}
