package cuzk4j.client;

import io.grpc.Status;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call that the daemon refused or that did not reach it. A job that ran and failed is an answer instead. */
public class DaemonException extends RuntimeException {
    DaemonException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Empty if the call is not there for this caller: the daemon is cuzk or an older one, or lets it only prove. */
    public static <T> Optional<T> ifOffered(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (DaemonException e) {
            if (e instanceof OlderDaemonException
                    || Status.fromThrowable(e).getCode() == Status.Code.PERMISSION_DENIED) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
