package cuzk4j.engine;

import cuzk4j.engine.model.Failure;

/** A start, preload or eviction that did not succeed. Jobs report through their results instead. */
public final class EngineException extends RuntimeException {
    private final Failure failure;

    EngineException(Failure failure) {
        super(failure.message());
        this.failure = failure;
    }

    public Failure failure() {
        return failure;
    }
}
