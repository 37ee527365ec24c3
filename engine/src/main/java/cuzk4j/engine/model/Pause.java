package cuzk4j.engine.model;

/** Whether an operator holds sealing back. PoSt is served in every case. */
public enum Pause {
    NONE,
    /** Sealing waits, and its parameters stay loaded. */
    PAUSED,
    /** Sealing waits, and the cards hold only what PoSt is using. */
    RELEASED,
    /** Sealing that arrived in time is finished, later sealing waits, and no work should be sent. */
    DRAINING;

    public boolean holdsSealing() {
        return this != NONE;
    }
}
