package cuzk4j.engine.scheduler;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Simulated time, and what is to happen in it. */
final class Agenda {
    private record Item(long at, long number, boolean work, Runnable action) {}

    private final PriorityQueue<Item> items =
            new PriorityQueue<>(Comparator.comparingLong(Item::at).thenComparingLong(Item::number));
    private long now;
    private long lastNumber;
    private int workInFlight;

    long now() {
        return now;
    }

    /** The end of something that the scheduler asked for. */
    void finish(long nanos, Runnable action) {
        workInFlight++;
        items.add(new Item(now + nanos, ++lastNumber, true, action));
    }

    /** Something from outside: a caller, a tick, a fault. */
    void after(Duration delay, Runnable action) {
        items.add(new Item(now + delay.toNanos(), ++lastNumber, false, action));
    }

    boolean working() {
        return workInFlight > 0;
    }

    void runNext() {
        Item item = items.remove();
        now = item.at;
        workInFlight -= item.work ? 1 : 0;
        item.action.run();
    }
}
