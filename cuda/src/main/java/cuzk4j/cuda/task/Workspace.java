package cuzk4j.cuda.task;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.backend.Lane;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A lane's scratch memory, which one task at a time cuts up as it likes. */
public final class Workspace {
    private final Card card;
    private final CardMemory memory;
    private final Lane lane;
    private final AtomicLong busyNanos = new AtomicLong();
    private Region scratch = Region.NONE;
    private @Nullable Object user;

    public Workspace(Card card, CardMemory memory, Lane lane) {
        this.card = card;
        this.memory = memory;
        this.lane = lane;
    }

    public Card card() {
        return card;
    }

    public Region scratch() {
        return scratch;
    }

    public boolean isUrgent() {
        return lane == Lane.URGENT;
    }

    /** If the new size cannot be had, the old one is taken again, so that loaded keys go on working. */
    public void resize(long bytes) {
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

    public void claim(Object task) {
        if (user != null) {
            throw new IllegalStateException("The " + lane + " lane already runs a task");
        }
        user = task;
    }

    @SuppressWarnings("ReferenceEquality")
    public void release(Object task) {
        if (user == task) {
            user = null;
        }
    }

    void addBusyNanos(long nanos) {
        busyNanos.addAndGet(nanos);
    }

    public long busyNanos() {
        return busyNanos.get();
    }
}
