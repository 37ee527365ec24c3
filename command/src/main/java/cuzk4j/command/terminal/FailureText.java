package cuzk4j.command.terminal;

import com.google.common.base.Throwables;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.math.ffi.Processor;
import cuzk4j.support.IoText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Turns an exception into what the user should read. */
public final class FailureText {
    private FailureText() {}

    /** One sentence for a failure that the product foresees, and the stack trace for a defect. */
    public static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        return switch (failure) {
            case CompletionException _, ExecutionException _, UncheckedIOException _, ExceptionInInitializerError _
            when cause != null -> describe(cause);
            // Only the first thread that needs blst hears why it cannot be loaded.
            case NoClassDefFoundError _
            when Processor.problem().isPresent() -> Processor.problem().orElseThrow();
            case DeviceException e when e.remedy() != null -> e.getMessage() + ". " + e.remedy();
            case IOException e when e.getMessage() != null -> IoText.describe(e);
            default ->
                isForeseen(failure) ? String.valueOf(failure.getMessage()) : Throwables.getStackTraceAsString(failure);
        };
    }

    private static boolean isForeseen(Throwable failure) {
        return failure.getMessage() != null
                && (failure instanceof LinkageError
                        || failure.getClass().getPackageName().startsWith("cuzk4j."));
    }
}
