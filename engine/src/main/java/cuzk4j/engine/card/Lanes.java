package cuzk4j.engine.card;

import cuzk4j.engine.model.Rank;
import cuzk4j.engine.runtime.Failures;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.groth16.backend.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a card is doing. The bulk lane gets a step only while the urgent one is empty. Loads from files hold no lane:
 * they get a step whenever the card has nothing else to do, and now and then when it has.
 */
final class Lanes {
    /** A load's step mostly returns at once, since other threads read the file. */
    private static final long NANOS_BETWEEN_LOAD_STEPS = Duration.ofMillis(25).toNanos();

    /** The most that one step counts toward a stall, so that a process which was suspended does not blame its disk. */
    private static final long LONGEST_COUNTED_WAIT = Duration.ofMillis(100).toNanos();

    private record Running(CardWork work, Rank rank) {}

    private final Map<Lane, Running> byLane = new EnumMap<>(Lane.class);

    /** Loads from files, which begin when their lane is next between two passes. */
    private final List<Running> dueLoads = new ArrayList<>();

    private final List<Running> loads = new ArrayList<>();
    private final Consumer<Event> events;
    private final Supplier<Duration> stallTimeout;
    private volatile Rank currentRank = Rank.LAST;
    private long loadsSteppedAt = System.nanoTime();

    /** For how long every step has waited for a file. */
    private long stalledNanos;

    Lanes(Consumer<Event> events, Supplier<Duration> stallTimeout) {
        this.events = events;
        this.stallTimeout = stallTimeout;
    }

    /** The rank of the work whose step is running, for a back end that computes on the host's threads. */
    Rank currentRank() {
        return currentRank;
    }

    boolean idle() {
        return byLane.isEmpty() && dueLoads.isEmpty() && loads.isEmpty();
    }

    boolean free(Lane lane) {
        return !byLane.containsKey(lane);
    }

    void load(CardKey key, Rank rank) {
        if (key.takesLane()) {
            begin(key, rank);
        } else {
            dueLoads.add(new Running(key, rank));
        }
    }

    /** Stops the load that holds the lane, if any, and begins the new work. */
    void begin(CardWork work, Rank rank) {
        Lane lane = work.key().lane();
        Running before = byLane.remove(lane);
        if (before != null && before.work instanceof CardKey load) {
            load.pause();
        }
        if (lane == Lane.BULK && free(Lane.URGENT)) {
            stepLoads();
        }
        Running running = new Running(work, rank);
        byLane.put(lane, running);
        guarded(running, work::begin);
    }

    void step() {
        Running urgent = byLane.get(Lane.URGENT);
        Running bulk = byLane.get(Lane.BULK);
        if (urgent != null) {
            step(urgent);
        } else if (bulk == null) {
            stepLoads();
        } else {
            step(bulk);
            if (System.nanoTime() - loadsSteppedAt >= NANOS_BETWEEN_LOAD_STEPS) {
                stepLoads();
            }
        }
    }

    /** Ends the chosen work early. */
    void abandon(Predicate<CardWork> chosen) {
        for (Running running : Stream.of(byLane.values(), dueLoads, loads)
                .flatMap(Collection::stream)
                .toList()) {
            if (chosen.test(running.work)) {
                remove(running);
                events.accept(running.work.fail(new CancellationException("abandoned")));
            }
        }
    }

    /** One load gets a step, and they take turns, so that WinningPoSt never waits for more than one. */
    private void stepLoads() {
        dueLoads.stream()
                .filter(load -> free(load.work.key().lane()))
                .findFirst()
                .ifPresent(load -> {
                    dueLoads.remove(load);
                    loads.add(load);
                    guarded(load, load.work::begin);
                });
        if (!loads.isEmpty()) {
            Collections.rotate(loads, -1);
            step(loads.getLast());
        }
        loadsSteppedAt = System.nanoTime();
    }

    private void step(Running running) {
        CardWork work = running.work;
        guarded(running, () -> {
            long start = System.nanoTime();
            if (work.step()) {
                stalledNanos = 0;
                remove(running);
                work.finish();
            } else if (work.waitsForDisk()) {
                stalled(work, System.nanoTime() - start);
            } else {
                stalledNanos = 0;
            }
        });
    }

    private void stalled(CardWork work, long nanos) {
        stalledNanos += Math.min(nanos, LONGEST_COUNTED_WAIT);
        Duration limit = stallTimeout.get();
        if (stalledNanos > limit.toNanos()) {
            stalledNanos = 0;
            throw work.key().stalledFor(limit);
        }
    }

    private void remove(Running running) {
        Stream.of(byLane.values(), dueLoads, loads).forEach(place -> place.remove(running));
    }

    /** A failure ends only this work, unless the card is lost with it. */
    private void guarded(Running running, Runnable action) {
        currentRank = running.rank;
        try {
            action.run();
        } catch (RuntimeException | Error e) {
            if (Failures.losesCard(e)) {
                throw e;
            }
            remove(running);
            events.accept(running.work.fail(e));
        }
    }
}
