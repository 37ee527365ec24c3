package cuzk4j.engine.model;

/**
 * What a health check needs to know.
 *
 * @param canServe false if no circuit has usable parameters, or the engine has stopped
 */
public record Health(Snapshot.Phase phase, Pause pause, boolean canServe) {}
