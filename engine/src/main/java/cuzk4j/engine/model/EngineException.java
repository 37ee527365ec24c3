package cuzk4j.engine.model;

/** A start, preload or eviction that did not succeed. Jobs report through their results instead. */
public final class EngineException extends RuntimeException {
    private final Failure failure;

    public EngineException(Failure failure) {
        super(failure.message());
        this.failure = failure;
    }

    public Failure failure() {
        return failure;
    }
}
