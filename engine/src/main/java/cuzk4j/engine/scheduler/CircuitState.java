package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.filecoin.model.CircuitId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the engine holds for one circuit: its keys and its pool of witness buffers. */
final class CircuitState {
    /** A card could not load the key, and is passed over for a while. */
    record Refusal(Failure failure, long at) {}

    /**
     * The circuit's last job or preload failed, and not for its input.
     *
     * @param ofPreload whether a load that succeeds is proof enough that it is over
     */
    record Outage(Failure failure, boolean ofPreload) {}

    final CircuitId id;
    final KindPolicy policy;
    final Map<ScheduledCard, Key> keys = new LinkedHashMap<>();
    final Map<ScheduledCard, Refusal> refusals = new LinkedHashMap<>();
    final List<Buffer> buffers = new ArrayList<>();

    /** Compiled, and its parameters were there when the present run of entry began. */
    boolean compiled;

    boolean compiling;
    boolean diagnosing;

    /** An operator asked for it, so it is evicted only when there is no other way. */
    boolean preloaded;

    /** A new load would get other bases than its keys have. */
    boolean outdated;

    @Nullable
    Outage outage;

    /** Why its jobs are refused for a while, if they are. */
    @Nullable
    Refusal stop;

    long witnessBytes;
    long allocationFailedAt = Job.NEVER;

    CircuitState(CircuitId id) {
        this.id = id;
        this.policy = KindPolicy.of(id.kind());
    }

    boolean servedBy(ScheduledCard card) {
        return card.serves(id.kind()) && !refusals.containsKey(card);
    }

    @Nullable
    Key readyKey(ScheduledCard card) {
        Key key = keys.get(card);
        return key != null && key.state == Key.State.READY && !key.retiring ? key : null;
    }

    boolean holdsMemory() {
        return keys.values().stream().anyMatch(Key::holdsMemory);
    }

    boolean live() {
        return keys.values().stream().anyMatch(Key::live);
    }

    long lastUsed() {
        return keys.values().stream().mapToLong(key -> key.lastUsed).max().orElse(0);
    }

    void retireKeys() {
        keys.values().forEach(key -> key.retiring = true);
    }

    /** Drops every key before any is loaded again. Cards share their host copy, which only goes with the last of them. */
    void refresh() {
        outdated = false;
        retireKeys();
        keys.values().forEach(key -> key.stale = true);
    }

    /** An unresponsive card is not waited for. */
    boolean refreshing() {
        return keys.values().stream().anyMatch(key -> key.stale && !key.card.unresponsive);
    }

    boolean movable() {
        return keys.values().stream().anyMatch(Key::movable);
    }

    /** The host memory that the back ends have chosen for bases that could also stay in their file. */
    long pinnedBytes() {
        return keys.values().stream()
                .filter(Key::movable)
                .mapToLong(key -> key.placed.hostBytes())
                .max()
                .orElse(0);
    }

    /** The host memory for bases that have no other home. Cards share one copy. */
    long parameterBytes() {
        return keys.values().stream()
                .filter(Key::holdsMemory)
                .mapToLong(key -> key.footprint.hostBytes())
                .max()
                .orElse(0);
    }

    /** A key is charged with one buffer from the start, so that a job whose key is loaded never waits for memory. */
    long poolBytes() {
        return witnessBytes * Math.max(buffers.size(), holdsMemory() ? 1 : 0);
    }

    /** The idle buffers of its pool, but for the first. */
    Stream<Buffer> spareBuffers() {
        return buffers.stream().filter(Buffer::idle).skip(1);
    }

    long chargedBytes() {
        return parameterBytes() + poolBytes();
    }

    /** Its charge once the pool has shrunk as far as it can without an eviction. */
    long leastBytes() {
        return holdsMemory() ? parameterBytes() + witnessBytes : 0;
    }
}
