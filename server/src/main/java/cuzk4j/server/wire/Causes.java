package cuzk4j.server.wire;

import cuzk.control.v1.FailureCause;
import cuzk4j.engine.model.Failure;
import cuzk4j.protocol.Protocol;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** The engine's causes of failure, as the protocol states them. */
public final class Causes {
    private Causes() {}

    public static FailureCause of(Failure.Cause cause) {
        return FailureCause.valueOf(cause.name());
    }

    public static Metadata trailers(Failure.Cause cause) {
        return Protocol.trailers(of(cause));
    }

    /** The failure as a gRPC error. */
    public static StatusRuntimeException error(Failure failure) {
        Status status = switch (failure.cause()) {
            case INPUT -> Status.INVALID_ARGUMENT;
            case PARAMETERS, CARD -> Status.FAILED_PRECONDITION;
            case MEMORY, HOST, OVERLOADED -> Status.RESOURCE_EXHAUSTED;
            case SHUTDOWN -> Status.UNAVAILABLE;
            case CANCELLED -> Status.CANCELLED;
            case INTERNAL -> Status.INTERNAL;
        };
        return status.withDescription(failure.message()).asRuntimeException(trailers(failure.cause()));
    }
}
