package cuzk4j.bridges.task;

/** A fault of a task's input, which no later attempt can mend. It is the only failure that a client is told of. */
public final class BadTaskException extends RuntimeException {
    public BadTaskException(String message) {
        super(message);
    }

    public BadTaskException(String message, Throwable cause) {
        super(message, cause);
    }
}
