package cuzk4j.cuda;

import cuzk4j.groth16.Lane;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A lane's scratch memory, which one task at a time cuts up as it likes. */
final class Workspace {
    private final Card card;
    private final CardMemory memory;
    private final Lane lane;
    private final AtomicLong busyNanos = new AtomicLong();
    private Region scratch = Region.NONE;
    private @Nullable Object user;

    Workspace(Card card, CardMemory memory, Lane lane) {
        this.card = card;
        this.memory = memory;
        this.lane = lane;
    }

    Card card() {
        return card;
    }

    Region scratch() {
        return scratch;
    }

    boolean isUrgent() {
        return lane == Lane.URGENT;
    }

    /** If the new size cannot be had, the old one is taken again, so that loaded keys go on working. */
    void resize(long bytes) {
        long before = scratch.bytes();
        if (bytes != before) {
            memory.release(scratch);
            scratch = Region.NONE;
            try {
                scratch = memory.allocate(bytes);
            } catch (RuntimeException e) {
                scratch = memory.allocate(before);
                throw e;
            }
        }
    }

    void claim(Object task) {
        if (user != null) {
            throw new IllegalStateException("The " + lane + " lane already runs a task");
        }
        user = task;
    }

    @SuppressWarnings("ReferenceEquality")
    void release(Object task) {
        if (user == task) {
            user = null;
        }
    }

    void addBusyNanos(long nanos) {
        busyNanos.addAndGet(nanos);
    }

    long busyNanos() {
        return busyNanos.get();
    }
}
