package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Rank;
import java.util.Comparator;
import java.util.List;

/**
 * Shares the working part of the host memory budget among circuits. Whatever an entry needs it may take from those
 * behind it, so the first in the queue always gets on.
 */
final class Budget {
    private final Context context;
    private final WorkQueue queue;
    private final Circuits circuits;
    private final PlacementPolicy placement;

    Budget(Context context, WorkQueue queue, Circuits circuits, PlacementPolicy placement) {
        this.context = context;
        this.queue = queue;
        this.circuits = circuits;
        this.placement = placement;
    }

    /** Whether a pool may grow now. Bases that could stay in their files give way only to a circuit's first buffer. */
    boolean allowsBuffer(CircuitState circuit) {
        return free() - placement.claim() >= circuit.witnessBytes && placement.allowsBuffer(circuit);
    }

    private long free() {
        return context.config.workingBytes() - circuits.chargedBytes();
    }

    /** By how much a circuit with these host bases would exceed the budget if it had all but the urgent keys' share. */
    long excess(CircuitState circuit, long parameterBytes) {
        long permanent = circuits.all().stream()
                .filter(other -> other != circuit && other.policy.urgent())
                .mapToLong(CircuitState::leastBytes)
                .sum();
        return permanent + parameterBytes + circuit.witnessBytes - context.config.workingBytes();
    }

    Failure neverFits(CircuitState circuit, long parameterBytes) {
        long budget = context.config.memoryBudget();
        return new Failure(
                Failure.Cause.MEMORY,
                "%s needs a memory budget of %s, but the budget is %s"
                        .formatted(
                                circuit.id, Bytes.text(budget + excess(circuit, parameterBytes)), Bytes.text(budget)));
    }

    /** Whether the circuit may hold these host bases now. If not, room is being made, or earlier work must end first. */
    boolean admits(CircuitState circuit, long parameterBytes, Rank rank) {
        long least = Math.max(circuit.parameterBytes(), parameterBytes) + circuit.witnessBytes;
        long growth = least + Math.max(0, circuit.poolBytes() - circuit.witnessBytes) - circuit.chargedBytes();
        if (growth <= Math.max(0, free())) {
            return true;
        }
        long untouchable = circuits.all().stream()
                .filter(other -> other != circuit)
                .mapToLong(other -> untouchable(other, rank))
                .sum();
        if (least + untouchable <= context.config.workingBytes() && !memoryIsComing()) {
            reclaim(circuit, rank);
        }
        return false;
    }

    /**
     * Makes room for one more buffer, if that costs only idle buffers and what has long been unused. A sealing key with
     * a file holds little but buffers, and is kept.
     */
    void reclaimUnused(CircuitState wanting) {
        if (memoryIsComing()) {
            return;
        }
        List<CircuitState> idle = circuits.all().stream()
                .filter(circuit -> circuit.live() && !queue.hasWorkFor(circuit))
                .toList();
        List<Buffer> spare = idle.stream().flatMap(CircuitState::spareBuffers).toList();
        List<CircuitState> unused = idle.stream()
                .filter(circuit -> unused(circuit) && (!circuit.movable() || circuit.policy.deadline()))
                .toList();
        long gain =
                spare.stream().mapToLong(buffer -> buffer.circuit.witnessBytes).sum()
                        + unused.stream().mapToLong(CircuitState::leastBytes).sum();
        long missing = wanting.witnessBytes - (free() - placement.claim());
        if (missing <= 0 || gain < missing) {
            return;
        }
        if (spare.isEmpty()) {
            unused.stream()
                    .min(Comparator.comparingLong(CircuitState::lastUsed))
                    .ifPresent(CircuitState::retireKeys);
        } else {
            free(spare.getFirst());
        }
    }

    /** Whether a circuit may be evicted for the sake of speed alone. */
    boolean unused(CircuitState circuit) {
        return !circuit.policy.urgent()
                && !circuit.preloaded
                && !queue.hasWorkFor(circuit)
                && context.elapsed(context.config.evictionMinIdle(), circuit.lastUsed());
    }

    /** Whether an entry of this rank may evict the circuit when there is no other way. */
    boolean evictable(CircuitState circuit, Rank rank) {
        return !circuit.policy.urgent() && rank.before(queue.rankOf(circuit));
    }

    /** Puts first the circuit that is needed last, and among the unneeded the one that was used longest ago. */
    Comparator<CircuitState> evictionOrder() {
        return Comparator.comparing(queue::rankOf, Comparator.reverseOrder())
                .thenComparing(circuit -> circuit.preloaded)
                .thenComparingLong(CircuitState::lastUsed);
    }

    void free(Buffer buffer) {
        buffer.state = Buffer.State.FREEING;
        context.emit(new Command.Free(buffer.id));
    }

    private long untouchable(CircuitState circuit, Rank rank) {
        if (queue.rankOf(circuit).before(rank)) {
            return circuit.chargedBytes();
        }
        return circuit.policy.urgent() ? circuit.leastBytes() : 0;
    }

    private boolean memoryIsComing() {
        return circuits.keys().stream().anyMatch(key -> key.retiring && key.holdsMemory())
                || circuits.buffers().stream()
                        .anyMatch(buffer -> buffer.state == Buffer.State.FREEING
                                || (buffer.owner == null && !buffer.circuit.holdsMemory()));
    }

    /** Takes one step, the cheapest first: a spare buffer, with its witness if need be, and only then a key. */
    private void reclaim(CircuitState wanting, Rank rank) {
        List<Buffer> spare = circuits.all().stream()
                .filter(circuit ->
                        circuit.buffers.size() > 1 && !queue.rankOf(circuit).before(rank))
                .flatMap(circuit -> circuit.buffers.stream())
                .toList();
        if (spare.isEmpty()) {
            circuits.all().stream()
                    .filter(circuit -> circuit != wanting && circuit.live() && evictable(circuit, rank))
                    .min(evictionOrder())
                    .ifPresent(CircuitState::retireKeys);
        } else {
            Buffer.vacate(spare, rank.withPart(-1)).ifPresent(this::free);
        }
    }
}
