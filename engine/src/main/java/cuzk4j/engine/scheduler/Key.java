package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.groth16.backend.Footprint;
import org.jspecify.annotations.Nullable;

/** One circuit's parameters on one card, from the first plan until they are unloaded. */
final class Key {
    enum State {
        PLANNING,
        PLANNED,
        LOADING,
        READY
    }

    final long id;
    final CircuitState circuit;
    final ScheduledCard card;
    final long createdAt;
    State state = State.PLANNING;

    /** The card's layout that the plan was made for. */
    int plannedFor;

    Footprint footprint = new Footprint(0, 0);

    /** Set instead of a footprint if the card had no room. */
    @Nullable
    Failure noRoom;

    int maxGroup = 1;
    long lastUsed;

    /** It gets no new pass, and is unloaded when the running one ends. */
    boolean retiring;

    boolean unloading;

    Key(long id, CircuitState circuit, ScheduledCard card, long now) {
        this.id = id;
        this.circuit = circuit;
        this.card = card;
        this.createdAt = now;
        this.lastUsed = now;
    }

    ScheduledCard.Track track() {
        return card.track(circuit.treatment.lane());
    }

    boolean holdsMemory() {
        return state == State.LOADING || state == State.READY;
    }

    boolean live() {
        return holdsMemory() && !retiring;
    }

    boolean inUse() {
        Pass pass = track().pass;
        return pass != null && pass.key == this;
    }
}
