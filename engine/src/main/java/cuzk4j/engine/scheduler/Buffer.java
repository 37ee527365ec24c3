package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Rank;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pinned host memory for one witness of a circuit. */
final class Buffer {
    enum State {
        ALLOCATING,
        USABLE,
        FREEING
    }

    final long id;
    final CircuitState circuit;

    /** The card whose back end allocates it. */
    final ScheduledCard card;

    State state = State.ALLOCATING;

    @Nullable
    Partition owner;

    /** The partition whose witness is being written. It may have given the buffer up meanwhile. */
    @Nullable
    Partition writingFor;

    /** Whether enough is written for a sums pass to follow the writer. */
    boolean underWay;

    /** The running passes that read it. */
    int readers;

    /** The cards that were lost while they read it, and may be doing so still. */
    final Set<ScheduledCard> lostReaders = new HashSet<>();

    Buffer(long id, CircuitState circuit, ScheduledCard card) {
        this.id = id;
        this.circuit = circuit;
        this.card = card;
    }

    /**
     * An idle one of these buffers. If none is idle or about to be, the witness that is furthest behind {@code rank} is
     * given up, to be made again later; its buffer may then need a moment more.
     */
    static Optional<Buffer> vacate(List<Buffer> buffers, Rank rank) {
        if (buffers.stream().noneMatch(buffer -> buffer.idle() || buffer.soonIdle())) {
            buffers.stream()
                    .map(buffer -> buffer.owner)
                    .filter(Objects::nonNull)
                    .filter(owner -> rank.before(owner.job.rank))
                    .max(Comparator.comparing(owner -> owner.job.rank.withPart(owner.index)))
                    .ifPresent(Partition::dropWitness);
        }
        return buffers.stream().filter(Buffer::idle).findFirst();
    }

    boolean idle() {
        return state == State.USABLE && owner == null && writingFor == null && readers == 0 && lostReaders.isEmpty();
    }

    /** Whether it becomes idle without any further decision. */
    private boolean soonIdle() {
        return state != State.FREEING && owner == null && !idle();
    }
}
