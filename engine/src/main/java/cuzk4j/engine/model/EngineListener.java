package cuzk4j.engine.model;

/** Hears what the engine does. All calls but {@link #fatal} come in order from one thread. */
public interface EngineListener {
    default void spanStarted(Span span) {}

    /** Every span that started also ends, even if its work failed or was abandoned. */
    default void spanEnded(Span span) {}

    /** Called once for each accepted job, however many callers joined it. */
    default void jobEnded(JobResult result) {}

    /** The engine can no longer serve and has answered every waiter. The process should exit with a failure. */
    default void fatal(String reason) {}
}
