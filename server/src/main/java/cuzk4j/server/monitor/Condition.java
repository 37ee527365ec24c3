package cuzk4j.server.monitor;

import cuzk4j.engine.model.Health;

/** The daemon's health in one word, which {@code /health}, the page's badge and {@code cuzk_ready} share. */
enum Condition {
    STARTING,
    SERVING,
    /** Sealing waits, and PoSt goes on. */
    PAUSED,
    /** It has started, but no circuit can be served, or no caller can connect. */
    UNAVAILABLE,
    DRAINING,
    STOPPED;

    static Condition of(Health health) {
        return switch (health.phase()) {
            case STARTING -> STARTING;
            case SERVING -> !health.canServe() ? UNAVAILABLE : health.pause().holdsSealing() ? PAUSED : SERVING;
            case DRAINING -> DRAINING;
            case STOPPED -> STOPPED;
        };
    }

    /** Whether a PoSt should be sent here. */
    boolean proves() {
        return this == SERVING || this == PAUSED;
    }
}
