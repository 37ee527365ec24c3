package cuzk4j.client;

import org.jspecify.annotations.Nullable;

/** A call that the daemon refused or that did not reach it. A job that ran and failed is an answer instead. */
public class DaemonException extends RuntimeException {
    DaemonException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
