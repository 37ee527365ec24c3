package cuzk4j.command.terminal;

/** Ends a command with status 1. The message is all that the user sees, so it names the cause and the remedy. */
public final class CommandFailure extends RuntimeException {
    public CommandFailure(String message) {
        super(message);
    }

    public CommandFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
