package cuzk4j.groth16.backend;

import org.jspecify.annotations.Nullable;

/** A card or its driver failed. */
public final class DeviceException extends RuntimeException {
    private final boolean fatal;
    private final @Nullable String remedy;

    public DeviceException(String message, boolean fatal) {
        super(message);
        this.fatal = fatal;
        remedy = null;
    }

    /** A fatal one. */
    public DeviceException(String message, @Nullable String remedy) {
        super(message);
        fatal = true;
        this.remedy = remedy;
    }

    /** Whether the context is lost, and with it every key and task of the back end. */
    public boolean fatal() {
        return fatal;
    }

    /** What the operator should do, in sentences; null unless this failure has a remedy of its own. */
    public @Nullable String remedy() {
        return remedy;
    }
}
