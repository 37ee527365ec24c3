package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Failure;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.backend.Footprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One circuit's parameters on one card. {@code docs/architecture.md} draws its states. */
final class Key {
    enum State {
        /** Its files are being opened, and the back end is asked whether it fits. */
        OPENING,
        WAITING_FOR_MEMORY,
        LOADING,
        READY,
        /** It gets no new pass, and is unloaded when the running one ends. */
        RETIRING,
        UNLOADING,
        /** Its load failed. It holds nothing, and keeps the circuit's jobs away from this card for a while. */
        FAILED
    }

    /** Who holds the memory that a key waits for. */
    enum Obstacle {
        /** Other circuits, in the host's budget. */
        HOST_BUDGET,
        /** Other keys on its card. */
        OTHER_KEYS,
        /** Other processes on its card. */
        OTHER_PROCESSES
    }

    /**
     * Why a key is not yet loading.
     *
     * @param failure what its jobs are told if the memory cannot be had
     * @param hostBytes the host memory to ask the budget for
     */
    record Wait(Obstacle obstacle, Failure failure, long hostBytes) {}

    final long id;
    final CircuitState circuit;
    final ScheduledCard card;

    /** Keys of one generation are interchangeable. The generation after the circuit's own is on trial. */
    final int generation;

    final long createdAt;

    /** The host memory that it is charged for bases which cannot stay in a file: a seed's, or the CPU back end's. */
    long requiredHostBytes;

    /** The bases that the back end may move between its memory tiers. */
    long movableBytes;

    /** Where its bases are. */
    Footprint placed = new Footprint(0, 0);

    /** When its bases last moved, until the log has said so. */
    long movedAt = Job.NEVER;

    /** Another key has left its card since it last asked for memory. */
    boolean memoryFreed;

    KeyFormat format = KeyFormat.PLAIN;
    int maxGroup = 1;
    boolean followsWitness;
    long lastUsed;

    private State state = State.OPENING;
    private long since;
    private @Nullable Wait wait;
    private @Nullable Failure failure;

    Key(long id, CircuitState circuit, ScheduledCard card, int generation, long now) {
        this.id = id;
        this.circuit = circuit;
        this.card = card;
        this.generation = generation;
        this.createdAt = now;
        this.lastUsed = now;
    }

    State state() {
        return state;
    }

    /** When it last began to wait, or failed. */
    long since() {
        return since;
    }

    /** What it last waited for. That stays set while it asks again, and ends when it begins to load. */
    @Nullable
    Wait waitingFor() {
        return wait;
    }

    /** Why its load failed; null if it did not. */
    @Nullable
    Failure failure() {
        return failure;
    }

    void waitFor(Wait reason, long now) {
        move(State.WAITING_FOR_MEMORY, State.OPENING, State.LOADING, State.WAITING_FOR_MEMORY);
        wait = reason;
        since = now;
        memoryFreed = false;
    }

    void reopen() {
        move(State.OPENING, State.WAITING_FOR_MEMORY);
    }

    void beginLoad() {
        move(State.LOADING, State.OPENING);
        wait = null;
    }

    void loaded() {
        move(State.READY, State.LOADING);
    }

    /** Does nothing to a key that is on its way out already. */
    void retire() {
        if (active()) {
            state = State.RETIRING;
            wait = null;
        }
    }

    void fail(Failure reason, long now) {
        retire();
        failure = reason;
        since = now;
    }

    /** Lets the circuit's next job try this card again. */
    void forgetFailure() {
        failure = null;
    }

    void unload() {
        move(State.UNLOADING, State.RETIRING);
    }

    /** Returns whether it is gone. A key whose load failed stays as a record of that. */
    boolean unloaded() {
        move(State.FAILED, State.UNLOADING);
        return failure == null;
    }

    /** Whether it is loaded, or on its way there. */
    boolean active() {
        return holdsMemory() && !leaving();
    }

    /** Whether the back end has accepted it, and it is to stay. */
    boolean onCard() {
        return state == State.LOADING || state == State.READY;
    }

    boolean leaving() {
        return state == State.RETIRING || state == State.UNLOADING;
    }

    /** Whether it counts against the host's budget. */
    boolean holdsMemory() {
        return state != State.FAILED;
    }

    /** Whether it is loaded from changed files, and may prove nothing but a sample so far. */
    boolean onTrial() {
        return generation > circuit.generation;
    }

    boolean inUse() {
        Pass pass = lane().pass;
        return pass != null && pass.key == this;
    }

    boolean readsFile() {
        return placed.fileBytes() > 0;
    }

    ScheduledCard.LaneState lane() {
        return card.lane(circuit.policy.lane());
    }

    /** Why it waits for other processes to give the card's memory back; null if it does not. */
    @Nullable
    String shortage() {
        return waitsFor(Obstacle.OTHER_PROCESSES) ? requireNonNull(wait).failure.message() : null;
    }

    boolean waitsFor(Obstacle obstacle) {
        return wait != null && wait.obstacle == obstacle;
    }

    private void move(State to, State... from) {
        if (!List.of(from).contains(state)) {
            throw new IllegalStateException(
                    "the key of %s on %s cannot go from %s to %s".formatted(circuit.id, card, state, to));
        }
        state = to;
    }
}
