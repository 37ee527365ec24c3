package cuzk4j.engine.model;

/**
 * What a health check needs to know.
 *
 * @param canServe false if no circuit can be proved, no card has passed its test, or the engine has stopped
 */
public record Health(Snapshot.Phase phase, Pause pause, boolean canServe) {}
