package cuzk4j.engine.card;

import cuzk4j.engine.model.Rank;
import cuzk4j.engine.runtime.Failures;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.groth16.backend.Lane;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What a card's two lanes are doing. The bulk lane gets a step only while the urgent one is empty. */
final class Lanes {
    private record Occupant(Stepping work, Rank rank) {}

    private final Map<Lane, Occupant> occupants = new EnumMap<>(Lane.class);
    private final Consumer<Event> events;
    private volatile Rank currentRank = Rank.LAST;

    Lanes(Consumer<Event> events) {
        this.events = events;
    }

    /** The rank of the work whose step is running, for a back end that computes on the host's threads. */
    Rank currentRank() {
        return currentRank;
    }

    boolean idle() {
        return occupants.isEmpty();
    }

    boolean free(Lane lane) {
        return !occupants.containsKey(lane);
    }

    /** Pauses the load that is in the lane, if any, and begins the new work. */
    void begin(Lane lane, Stepping work, Rank rank) {
        Occupant before = occupants.put(lane, new Occupant(work, rank));
        if (before != null && before.work instanceof CardKey load) {
            load.pause();
        }
        currentRank = rank;
        guarded(lane, work, work::begin);
    }

    void step() {
        Lane lane = free(Lane.URGENT) ? Lane.BULK : Lane.URGENT;
        Occupant occupant = occupants.get(lane);
        if (occupant != null) {
            currentRank = occupant.rank;
            guarded(lane, occupant.work, () -> {
                if (occupant.work.step()) {
                    occupants.remove(lane);
                    occupant.work.finish();
                }
            });
        }
    }

    /** Ends the chosen work early. */
    void abandon(Predicate<Stepping> chosen) {
        for (Occupant occupant : List.copyOf(occupants.values())) {
            if (chosen.test(occupant.work)) {
                occupants.values().remove(occupant);
                events.accept(occupant.work.fail(new CancellationException("abandoned")));
            }
        }
    }

    /** A failure ends only this work, unless the card is lost with it. */
    private void guarded(Lane lane, Stepping work, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | Error e) {
            if (Failures.losesCard(e)) {
                throw e;
            }
            occupants.remove(lane);
            events.accept(work.fail(e));
        }
    }
}
