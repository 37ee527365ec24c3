package cuzk4j.engine.card;

import cuzk4j.engine.scheduler.Event;

/** What a card works on: a load or a pass. Only the card's thread calls it. */
sealed interface CardWork permits CardKey, CardPass {
    /** Whether the other work of its lane must wait for it to end. */
    boolean takesLane();

    void begin();

    /** Returns true after the last step. */
    boolean step();

    /** Whether the last step got nowhere because a file had not delivered. */
    boolean waitsForDisk();

    /** The key that it loads or uses. */
    CardKey key();

    /** Frees the lane, and sees to it that the scheduler hears. */
    void finish();

    /** Frees the lane after any of the other methods has thrown, and returns what the scheduler should hear. */
    Event fail(Throwable cause);
}
