package cuzk4j.groth16;

import cuzk4j.support.IoText;
import java.io.IOException;
import java.nio.file.Path;

/** Parameters that are missing, damaged or not to be trusted. The message names the file and the place. */
public final class ParameterException extends RuntimeException {
    public ParameterException(String message) {
        super(message);
    }

    public ParameterException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Says in words why {@code action}, such as "read", failed on a file. */
    public static ParameterException of(String action, Path file, IOException cause) {
        return new ParameterException("Cannot " + action + " " + file + ": " + IoText.reason(cause), cause);
    }
}
