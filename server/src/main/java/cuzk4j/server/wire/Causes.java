package cuzk4j.server.wire;

import com.google.common.base.Enums;
import cuzk.control.v1.FailureCause;
import cuzk4j.engine.model.Failure;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** What is to blame for a failure. cuzk's messages have no field for it, so it travels in a trailer, which its clients ignore. */
public final class Causes {
    private static final Metadata.Key<String> TRAILER =
            Metadata.Key.of("cuzk4j-cause", Metadata.ASCII_STRING_MARSHALLER);

    private Causes() {}

    public static FailureCause of(Failure.Cause cause) {
        return switch (cause) {
            case INPUT -> FailureCause.INPUT;
            case PARAMETERS -> FailureCause.PARAMETERS;
            case CARD -> FailureCause.CARD;
            case MEMORY -> FailureCause.MEMORY;
            case OVERLOADED -> FailureCause.OVERLOADED;
            case SHUTDOWN -> FailureCause.SHUTDOWN;
            case CANCELLED -> FailureCause.CANCELLED;
            case INTERNAL -> FailureCause.INTERNAL;
        };
    }

    public static Metadata trailers(Failure.Cause cause) {
        Metadata trailers = new Metadata();
        trailers.put(TRAILER, of(cause).name());
        return trailers;
    }

    /** Unspecified if the trailers name no cause, or one that this version does not know. */
    public static FailureCause read(Metadata trailers) {
        return Enums.getIfPresent(FailureCause.class, String.valueOf(trailers.get(TRAILER)))
                .or(FailureCause.FAILURE_CAUSE_UNSPECIFIED);
    }

    /** The failure as a gRPC error. */
    public static StatusRuntimeException error(Failure failure) {
        Status status = switch (failure.cause()) {
            case INPUT -> Status.INVALID_ARGUMENT;
            case PARAMETERS, CARD -> Status.FAILED_PRECONDITION;
            case MEMORY, OVERLOADED -> Status.RESOURCE_EXHAUSTED;
            case SHUTDOWN -> Status.UNAVAILABLE;
            case CANCELLED -> Status.CANCELLED;
            case INTERNAL -> Status.INTERNAL;
        };
        return status.withDescription(failure.message()).asRuntimeException(trailers(failure.cause()));
    }
}
