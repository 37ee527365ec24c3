package cuzk4j.engine.card;

import cuzk4j.engine.model.Rank;
import cuzk4j.engine.runtime.Failures;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.support.TimeSource;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a card is doing. Each lane runs its work to the end, in order, and the bulk lane gets a step only while the
 * urgent one is empty. Loads from files hold no lane: they get a step whenever the card has nothing else to do, and now
 * and then when it has.
 */
final class Lanes {
    /** A load's step mostly returns at once, since other threads read the file. */
    private static final long NANOS_BETWEEN_LOAD_STEPS = Duration.ofMillis(25).toNanos();

    /** The most that the time between two steps counts toward a stall, so that a suspended process does not blame its disk. */
    private static final long LONGEST_COUNTED_WAIT = Duration.ofMillis(500).toNanos();

    private static final class Slot {
        final CardWork work;
        final Rank rank;
        boolean begun;
        long steppedAt;

        /** For how long its steps have found nothing from the disk. */
        long stalledNanos;

        Slot(CardWork work, Rank rank) {
            this.work = work;
            this.rank = rank;
        }
    }

    private final Deque<Slot> urgent = new ArrayDeque<>();
    private final Deque<Slot> bulk = new ArrayDeque<>();
    private final List<Slot> fileLoads = new ArrayList<>();
    private final Consumer<Event> events;
    private final Supplier<Duration> stallTimeout;
    private final TimeSource time;
    private volatile Rank currentRank = Rank.LAST;
    private long loadsSteppedAt;

    Lanes(Consumer<Event> events, Supplier<Duration> stallTimeout, TimeSource time) {
        this.events = events;
        this.stallTimeout = stallTimeout;
        this.time = time;
        this.loadsSteppedAt = time.nanoTime();
    }

    /** The rank of the work whose step is running, for a back end that computes on the host's threads. */
    Rank currentRank() {
        return currentRank;
    }

    boolean idle() {
        return urgent.isEmpty() && bulk.isEmpty() && fileLoads.isEmpty();
    }

    boolean hasUrgentWork() {
        return !urgent.isEmpty();
    }

    void add(CardWork work, Rank rank) {
        (work.takesLane() ? laneOf(work) : fileLoads).add(new Slot(work, rank));
    }

    void step() {
        if (hasUrgentWork()) {
            step(urgent.getFirst());
            return;
        }
        if (!busy(bulk) || time.nanoTime() - loadsSteppedAt >= NANOS_BETWEEN_LOAD_STEPS) {
            stepOneLoad();
        }
        if (!bulk.isEmpty()) {
            step(bulk.getFirst());
        }
    }

    /** Ends the chosen work early. */
    void abandon(Predicate<CardWork> chosen) {
        for (Slot slot :
                Stream.of(urgent, bulk, fileLoads).flatMap(Collection::stream).toList()) {
            if (chosen.test(slot.work)) {
                remove(slot);
                events.accept(slot.work.fail(new CancellationException("abandoned")));
            }
        }
    }

    /** Loads take turns, so that WinningPoSt never waits for more than one. A new one begins between two tasks of its lane. */
    private void stepOneLoad() {
        fileLoads.stream()
                .filter(load -> !load.begun && !busy(laneOf(load.work)))
                .findFirst()
                .or(() -> fileLoads.stream().filter(load -> load.begun).findFirst())
                .ifPresent(load -> {
                    fileLoads.remove(load);
                    fileLoads.add(load);
                    step(load);
                });
        loadsSteppedAt = time.nanoTime();
    }

    /** A failure ends only this work, unless the card is lost with it. */
    private void step(Slot slot) {
        currentRank = slot.rank;
        try {
            if (!slot.begun) {
                slot.begun = true;
                slot.work.begin();
                slot.steppedAt = time.nanoTime();
            }
            if (slot.work.step()) {
                remove(slot);
                slot.work.finish();
            } else {
                requireProgress(slot);
            }
        } catch (RuntimeException | Error e) {
            if (Failures.losesCard(e)) {
                throw e;
            }
            remove(slot);
            events.accept(slot.work.fail(e));
        }
    }

    private void requireProgress(Slot slot) {
        long now = time.nanoTime();
        long waited = Math.min(now - slot.steppedAt, LONGEST_COUNTED_WAIT);
        slot.steppedAt = now;
        slot.stalledNanos = slot.work.waitsForDisk() ? slot.stalledNanos + waited : 0;
        Duration limit = stallTimeout.get();
        if (slot.stalledNanos > limit.toNanos()) {
            throw slot.work.key().stalledFor(limit);
        }
    }

    private Deque<Slot> laneOf(CardWork work) {
        return work.key().lane() == Lane.URGENT ? urgent : bulk;
    }

    private static boolean busy(Deque<Slot> lane) {
        return !lane.isEmpty() && lane.getFirst().begun;
    }

    private void remove(Slot slot) {
        laneOf(slot.work).remove(slot);
        fileLoads.remove(slot);
    }
}
