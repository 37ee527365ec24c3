package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Keeps witnesses ready ahead of the cards, in pooled buffers that stay allocated for as long as their key is loaded. */
record Witnesses(Context context, WorkQueue queue, Circuits circuits, Budget budget) {
    private static final Duration PAUSE_AFTER_FAILED_ALLOCATION = Duration.ofSeconds(10);

    /** Begins the job's missing witnesses, and returns whether buffers may be left for the jobs behind it. */
    boolean supply(Job job, CircuitState circuit, boolean mayGrow) {
        for (Partition partition : job.partitions) {
            if (partition.needsCard() && partition.buffer == null) {
                Optional<Buffer> buffer = obtain(job, circuit, mayGrow);
                if (buffer.isEmpty()) {
                    return false;
                }
                begin(partition, buffer.get());
            }
        }
        return true;
    }

    /** A job may take the buffers only of jobs behind it, and one that is held may be ahead. */
    void dropHeld() {
        queue.jobs().stream().filter(context::holds).forEach(job -> job.partitions.forEach(Partition::dropWitness));
    }

    /** The budget admitted a circuit's first buffer together with its key, so it is not asked again. */
    void allocateFirst(Key key) {
        if (key.circuit.buffers.isEmpty()) {
            allocate(key.circuit, key.card);
        }
    }

    /** Pinned memory is lost to sealing, so a pool that has long been unused shrinks to one buffer. */
    void shrinkIdle() {
        for (CircuitState circuit : circuits.all()) {
            if (!circuit.preloaded && !queue.hasWorkFor(circuit) && context.longUnused(circuit)) {
                circuit.spareBuffers().toList().forEach(budget::free);
            }
        }
    }

    /** Frees the pools of circuits that have no key left, and the buffers that lost cards have let go of. */
    void releaseUnused() {
        circuits.quarantined.stream().filter(Buffer::idle).forEach(budget::free);
        for (CircuitState circuit : circuits.all()) {
            if (!circuit.holdsMemory()) {
                for (Buffer buffer : circuit.buffers) {
                    if (buffer.owner != null) {
                        buffer.owner.dropWitness();
                    }
                    if (buffer.idle()) {
                        budget.free(buffer);
                    }
                }
            }
        }
    }

    void allocated(Event.Allocated event) {
        circuits.buffer(event.buffer())
                .ifPresentOrElse(
                        buffer -> buffer.state = Buffer.State.USABLE,
                        () -> context.emit(new Command.Free(event.buffer())));
    }

    /** If the pool has other buffers, work goes on more slowly. If it has none, the first job fails and the next tries again. */
    void failed(Event.AllocationFailed event) {
        circuits.buffer(event.buffer()).ifPresent(buffer -> {
            CircuitState circuit = buffer.circuit;
            circuit.buffers.remove(buffer);
            circuit.allocationFailedAt = context.now;
            context.warn("no witness buffer for %s: %s"
                    .formatted(circuit.id, event.failure().message()));
            if (circuit.buffers.isEmpty()) {
                queue.jobs().stream()
                        .filter(job -> job.circuit == circuit && job.width() > 0)
                        .findFirst()
                        .ifPresent(job -> queue.fail(job, event.failure()));
            }
        });
    }

    void freed(Event.Freed event) {
        circuits.buffer(event.buffer()).ifPresent(buffer -> {
            buffer.circuit.buffers.remove(buffer);
            circuits.quarantined.remove(buffer);
        });
    }

    void underWay(Event.WitnessUnderWay event) {
        circuits.buffer(event.buffer()).orElseThrow().underWay = true;
    }

    void made(Event.WitnessMade event) {
        written(event.buffer()).witnessNanos += event.nanos();
    }

    /** The job fails even if it has given the buffer up, since a pass may be waiting for the rest of that witness. */
    void failed(Event.WitnessFailed event) {
        Job job = written(event.buffer()).job;
        if (!job.ended) {
            queue.fail(job, event.failure());
        }
    }

    /**
     * An allocation through a lost card may never return, so nothing waits for it. Nor does anything wait for the
     * buffers that it was reading: they leave their pools and the budget, and others take their place.
     */
    void dropCard(ScheduledCard card) {
        for (CircuitState circuit : circuits.all()) {
            circuit.buffers.removeIf(buffer -> buffer.card == card && buffer.state == Buffer.State.ALLOCATING);
            for (Buffer buffer : List.copyOf(circuit.buffers)) {
                if (buffer.lostReaders.contains(card)) {
                    if (buffer.owner != null) {
                        buffer.owner.dropWitness();
                    }
                    circuit.buffers.remove(buffer);
                    circuits.quarantined.add(buffer);
                }
            }
        }
    }

    void quiesced(ScheduledCard card) {
        circuits.quarantined.forEach(buffer -> buffer.lostReaders.remove(card));
    }

    private Partition written(long id) {
        Buffer buffer = circuits.buffer(id).orElseThrow();
        Partition partition = requireNonNull(buffer.writingFor);
        buffer.writingFor = null;
        buffer.underWay = false;
        return partition;
    }

    private Optional<Buffer> obtain(Job job, CircuitState circuit, boolean mayGrow) {
        // A trial takes no buffer from the real jobs behind it until it can use it.
        List<Key> keys = job.keys()
                .filter(key -> job.trial ? key.state() == Key.State.READY : key.onCard())
                .toList();
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        allocateFirst(keys.getFirst());
        if (mayGrow && shouldGrow(circuit, lookAhead(job, keys))) {
            if (budget.allowsBuffer(circuit)) {
                allocate(circuit, keys.getFirst().card);
            } else {
                budget.reclaimUnused(circuit);
            }
        }
        return Buffer.vacate(circuit.buffers, job.rank);
    }

    /** Buffers are allocated one at a time, so that the first is ready soonest. */
    private boolean shouldGrow(CircuitState circuit, int limit) {
        return circuit.buffers.size() < limit
                && circuit.buffers.stream().allMatch(buffer -> buffer.state == Buffer.State.USABLE && !buffer.idle())
                && (circuit.allocationFailedAt == Job.NEVER
                        || context.elapsed(PAUSE_AFTER_FAILED_ALLOCATION, circuit.allocationFailedAt));
    }

    private int lookAhead(Job job, List<Key> keys) {
        int group = 1;
        for (Key key : keys) {
            long wanted = (long) job.partitions.size() * Batching.sectorsPerPass(job, key, context.config);
            group = Math.max(group, (int) Math.min(Math.max(job.partitions.size(), key.maxGroup), wanted));
        }
        return poolFor(group, keys.size());
    }

    /** Enough for a whole group to be ready when the last task before it ends, and two for each further card. */
    static int poolFor(int group, int cards) {
        return group + 2 * cards - 1;
    }

    private void allocate(CircuitState circuit, ScheduledCard card) {
        Buffer buffer = new Buffer(context.nextId(), circuit, card);
        circuit.buffers.add(buffer);
        context.emit(new Command.Allocate(buffer.id, card.index, circuit.witnessBytes));
    }

    private void begin(Partition partition, Buffer buffer) {
        Job job = partition.job;
        if (!job.started()) {
            job.startedAt = context.now;
        }
        partition.buffer = buffer;
        buffer.owner = partition;
        buffer.writingFor = partition;
        context.emit(
                new Command.MakeWitness(job.id, partition.index, buffer.id, job.rank.withPart(1 + partition.index)));
    }
}
