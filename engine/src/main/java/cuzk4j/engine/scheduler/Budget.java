package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Rank;
import cuzk4j.support.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Shares the working part of the host memory budget among circuits. Whatever an entry needs it may take from those
 * behind it, so the first in the queue always gets on.
 */
record Budget(Context context, WorkQueue queue, Circuits circuits, PlacementPolicy placement) {
    /** Whether a pool may grow now. Bases that could stay in their files give way only to a circuit's first buffer. */
    boolean allowsBuffer(CircuitState circuit) {
        return free() - placement.claim() >= circuit.witnessBytes && placement.allowsBuffer(circuit);
    }

    private long free() {
        return context.config.workingBytes() - circuits.chargedBytes();
    }

    /**
     * By how much the budget is too small for a circuit, with all evicted that can be.
     *
     * @param growth host memory for bases, beyond what its keys are charged already
     */
    long excess(CircuitState circuit, long growth) {
        long permanent = circuits.all().stream()
                .filter(other -> other != circuit && other.policy.urgent())
                .mapToLong(CircuitState::leastBytes)
                .sum();
        return permanent + circuit.requiredHostBytes() + growth + circuit.witnessBytes - context.config.workingBytes();
    }

    Failure tooSmall(CircuitState circuit, long growth) {
        long budget = context.config.memoryBudget();
        return new Failure(
                Failure.Cause.MEMORY,
                "%s needs a memory budget of %s, but the budget is %s"
                        .formatted(
                                circuit.id,
                                Units.exactBytes(budget + excess(circuit, growth)),
                                Units.exactBytes(budget)));
    }

    /** Whether the circuit may have a key, and grow by so much. If not, memory is being freed, or earlier work must end first. */
    boolean admits(CircuitState circuit, long growth, Rank rank) {
        long least = circuit.requiredHostBytes() + growth + circuit.witnessBytes;
        long firstBuffer = circuit.poolBytes() == 0 ? circuit.witnessBytes : 0;
        if (growth + firstBuffer <= Math.max(0, free())) {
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
     * Makes room for one more buffer, if that costs only idle buffers and a WindowPoSt key that has long been unused. A
     * sealing key's first buffer is too small to be worth an eviction.
     */
    void reclaimUnused(CircuitState wanting) {
        if (memoryIsComing()) {
            return;
        }
        List<CircuitState> idle = circuits.all().stream()
                .filter(circuit -> circuit.onCard() && !queue.hasWorkFor(circuit))
                .toList();
        List<Buffer> spare = idle.stream().flatMap(CircuitState::spareBuffers).toList();
        List<CircuitState> unused = idle.stream()
                .filter(circuit -> circuit.policy.deadline()
                        && !circuit.policy.urgent()
                        && !circuit.preloaded
                        && context.longUnused(circuit))
                .toList();
        long gain =
                spare.stream().mapToLong(buffer -> buffer.circuit.witnessBytes).sum()
                        + unused.stream().mapToLong(CircuitState::leastBytes).sum();
        long missing = wanting.witnessBytes - (free() - placement.claim());
        if (missing <= 0 || gain < missing) {
            return;
        }
        if (spare.isEmpty()) {
            victim(unused.stream(), queue.rankOf(wanting)).ifPresent(CircuitState::retireKeys);
        } else {
            free(spare.getFirst());
        }
    }

    /**
     * The one rule of eviction, for a card's memory as for the host's. An entry may evict only circuits whose own first
     * entry is behind it, and never an urgent one. The circuit that is needed last goes first. Among those without work,
     * the preloaded go last, and otherwise the least recently used goes first.
     */
    Optional<CircuitState> victim(Stream<CircuitState> candidates, Rank rank) {
        return candidates
                .filter(circuit -> !circuit.policy.urgent() && rank.before(queue.rankOf(circuit)))
                .min(Comparator.comparing(queue::rankOf, Comparator.reverseOrder())
                        .thenComparing(circuit -> circuit.preloaded)
                        .thenComparingLong(CircuitState::lastUsed));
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
        return circuits.keys().stream().anyMatch(Key::leaving)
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
            victim(circuits.all().stream().filter(circuit -> circuit != wanting && circuit.active()), rank)
                    .ifPresent(CircuitState::retireKeys);
        } else {
            // Waiting for the buffers that passes are reading would free only one for each pass.
            List<Buffer> unread =
                    spare.stream().filter(buffer -> buffer.readers == 0).toList();
            Buffer.vacate(unread, rank.withPart(-1)).ifPresent(this::free);
        }
    }
}
