package cuzk4j.groth16;

import cuzk4j.support.IoText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Parameters that are missing, damaged or not to be trusted. The message begins with the cause, since a
 * file's name alone has 130 characters, and ends with the file.
 */
public final class ParameterException extends RuntimeException {
    private final transient @Nullable Path path;

    public ParameterException(String message) {
        this(message, null, null);
    }

    public ParameterException(String message, Throwable cause) {
        this(message, cause, null);
    }

    private ParameterException(String message, @Nullable Throwable cause, @Nullable Path path) {
        super(message, cause);
        this.path = path;
    }

    /** Says of a file what is wrong with it, such as "is empty". */
    public static ParameterException in(Path file, String predicate) {
        return new ParameterException(describe(file, predicate), null, file);
    }

    /** The words of {@link #in}. */
    public static String describe(Path file, String predicate) {
        return "the file " + predicate + " (" + file + ")";
    }

    public static ParameterException stalled(String what, Duration duration) {
        return new ParameterException(
                "the disk has delivered nothing for %.1f s (%s)".formatted(duration.toMillis() / 1000.0, what));
    }

    /** The file at fault, if it is one file. */
    public Optional<Path> path() {
        return Optional.ofNullable(path);
    }

    /**
     * Says in words why {@code action}, such as "read", failed on a file.
     *
     * @throws OutOfDescriptorsException instead, if the file is not to blame
     */
    public static ParameterException of(String action, Path file, IOException cause) {
        OutOfDescriptorsException.behind(cause).ifPresent(exhausted -> {
            throw exhausted;
        });
        return new ParameterException(IoText.reason(cause) + ": cannot " + action + " " + file, cause, file);
    }
}
