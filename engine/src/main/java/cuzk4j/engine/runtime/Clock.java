package cuzk4j.engine.runtime;

/** Nanoseconds since the engine was made. */
public final class Clock {
    private final long origin = System.nanoTime();

    long now() {
        return System.nanoTime() - origin;
    }
}
