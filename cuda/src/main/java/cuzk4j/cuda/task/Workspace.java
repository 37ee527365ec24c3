package cuzk4j.cuda.task;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.GrowableBuffer;
import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.backend.Lane;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A lane's scratch memory, which one task at a time has to itself. */
public final class Workspace {
    private final Card card;
    private final Lane lane;
    private final GrowableBuffer scratch;
    private final AtomicLong busyNanos = new AtomicLong();
    private Runnable betweenTasks = () -> {};
    private @Nullable Object user;

    public Workspace(Card card, CardMemory memory, Lane lane) {
        this.card = card;
        this.lane = lane;
        scratch = memory.growable(card.device().totalBytes());
    }

    public Card card() {
        return card;
    }

    /** A task may use all that it finds here when it begins. */
    public Region scratch() {
        return scratch.region();
    }

    /** It may grow at any time, but shrink only while the lane is free. */
    public GrowableBuffer buffer() {
        return scratch;
    }

    public boolean isUrgent() {
        return lane == Lane.URGENT;
    }

    public boolean isFree() {
        return user == null;
    }

    /** Waits until the scratch has this size. */
    public void resize(long bytes) {
        scratch.shrink(bytes);
        GrowableBuffer.await(scratch.grow(bytes, 0));
    }

    /** Sets what runs just before each task acquires the lane. */
    public void betweenTasks(Runnable work) {
        betweenTasks = work;
    }

    public void acquire(Object task) {
        if (user != null) {
            throw new IllegalStateException("The " + lane + " lane already runs a task");
        }
        betweenTasks.run();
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
