package cuzk4j.engine.scheduler;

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

    /** What it cannot do without. */
    Footprint footprint = new Footprint(0, 0);

    /** Where its bases are, once it is loaded. */
    Footprint placed = footprint;

    /** When its bases last moved, until the log has said so. */
    long movedAt = Job.NEVER;

    boolean prepared;
    boolean takesLane;

    /** Set instead of a footprint if the card had no room. */
    Event.@Nullable NoRoom noRoom;

    /** When it last found that other programs hold the memory that it needs, if it is waiting for that. */
    long shortAt = Job.NEVER;

    /** Its bases are not to be trusted or mixed with newer ones, so no card loads the circuit until it is gone. */
    boolean stale;

    /** It came from a prepared key that has since been passed over. */
    boolean passedOver;

    int maxGroup = 1;
    boolean followsWitness;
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

    ScheduledCard.LaneState lane() {
        return card.lane(circuit.policy.lane());
    }

    /** Whether its bases have a file, so that the back end may move them between memory tiers. */
    boolean movable() {
        return footprint.fileBytes() > 0;
    }

    boolean readsFile() {
        return placed.fileBytes() > 0;
    }

    /** Why it waits for other programs to give the card's memory back; null if it does not. */
    @Nullable
    String shortage() {
        return shortAt == Job.NEVER || retiring || noRoom == null
                ? null
                : noRoom.failure().message();
    }

    boolean holdsMemory() {
        return state == State.LOADING || state == State.READY;
    }

    /** Whether its form is known, and it may yet be given a pass. */
    boolean planned() {
        return state != State.PLANNING && noRoom == null && !retiring;
    }

    boolean live() {
        return holdsMemory() && !retiring;
    }

    boolean inUse() {
        Pass pass = lane().pass;
        return pass != null && pass.key == this;
    }
}
