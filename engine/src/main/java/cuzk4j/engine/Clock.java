package cuzk4j.engine;

/** Nanoseconds since the engine was made. */
final class Clock {
    private final long origin = System.nanoTime();

    long now() {
        return System.nanoTime() - origin;
    }
}
