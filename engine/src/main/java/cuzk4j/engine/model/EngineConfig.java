package cuzk4j.engine.model;

import cuzk4j.support.Units;
import java.util.HashMap;
import java.util.Map;

/**
 * What the engine may use of its host, and its {@link Setting}s.
 *
 * @param memoryBudget all the host memory that the daemon may use
 * @param threads host threads for decoding, witnesses and verification
 * @param heapBytes the size of the Java heap
 * @param values the settings that do not have their defaults
 */
public record EngineConfig(long memoryBudget, int threads, long heapBytes, Map<Setting<?>, Object> values) {
    private static final long GIB = 1L << 30;

    /** The defaults, for this process's heap. */
    public EngineConfig(long memoryBudget, int threads) {
        this(memoryBudget, threads, Runtime.getRuntime().maxMemory(), Map.of());
    }

    @SuppressWarnings("unchecked") // Only with() adds a value.
    public <T> T get(Setting<T> setting) {
        return (T) values.getOrDefault(setting, setting.fallback);
    }

    public <T> EngineConfig with(Setting<T> setting, T value) {
        Map<Setting<?>, Object> changed = new HashMap<>(values);
        changed.put(setting, value);
        changed.remove(setting, setting.fallback);
        return new EngineConfig(memoryBudget, threads, heapBytes, Map.copyOf(changed));
    }

    /** The part of the budget for the runtime, compiled circuits and undecoded requests. */
    public long reservedBytes() {
        return Math.min(halfHeap() + GIB / 2, memoryBudget / 4) + get(Setting.TRANSPORT_BYTES);
    }

    /** The part of the budget for decoded requests. */
    public long queueBytes() {
        return get(Setting.QUEUE_BYTES).orElse(Math.min(halfHeap(), memoryBudget / 6));
    }

    /** The part of the budget that witnesses and parameters share. */
    public long workingBytes() {
        return memoryBudget - reservedBytes() - queueBytes();
    }

    /** Throws {@link IllegalArgumentException} if the budget's other parts leave nothing to prove with. */
    public void requireWorkingMemory() {
        if (queueBytes() <= 0 || workingBytes() <= 0) {
            throw new IllegalArgumentException(
                    "a memory budget of %d bytes leaves nothing to prove with: %d are for the runtime and %d for the queue"
                            .formatted(memoryBudget, reservedBytes(), queueBytes()));
        }
    }

    /** The budget, its source and its parts, as a line for the operator. */
    public String describeBudget() {
        return "the memory budget is %s, from %s: %s for the runtime and uploads, %s for the queue, %s for witnesses%s"
                .formatted(
                        Units.bytes(memoryBudget),
                        get(Setting.BUDGET_SOURCE),
                        Units.bytes(reservedBytes()),
                        Units.bytes(queueBytes()),
                        Units.bytes(workingBytes()),
                        get(Setting.PIN_BASES) ? " and bases" : "");
    }

    /** The queue may fill half the heap. The other half, and the JVM's own memory, are the runtime's. */
    private long halfHeap() {
        return Math.min(2 * GIB, heapBytes / 2);
    }
}
