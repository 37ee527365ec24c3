package cuzk4j.groth16.backend;

/** A card or its driver failed. */
public final class DeviceException extends RuntimeException {
    private final boolean fatal;

    public DeviceException(String message, boolean fatal) {
        super(message);
        this.fatal = fatal;
    }

    /** Whether the context is lost, and with it every key and task of the back end. */
    public boolean fatal() {
        return fatal;
    }
}
