package cuzk4j.client;

import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/** A call that the daemon refused or that did not reach it. A job that ran and failed is an answer instead. */
public class DaemonException extends RuntimeException {
    DaemonException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Whether the call is not there for this caller: the daemon is cuzk or an older one, or lets it only prove. */
    public boolean isNotOffered() {
        Status.Code code = Status.fromThrowable(this).getCode();
        return this instanceof OlderDaemonException || code == Status.Code.PERMISSION_DENIED;
    }
}
