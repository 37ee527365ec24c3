package cuzk4j.bridges.lotus;

/** A fault of the set-up that waiting will not mend. At the start it ends the worker. */
final class LotusException extends RuntimeException {
    LotusException(String message) {
        super(message);
    }
}
