package cuzk4j.client;

import com.google.protobuf.ByteString;
import cuzk.control.v1.FailureCause;
import cuzk.v1.AwaitProofResponse;
import cuzk4j.protocol.Protocol;
import io.grpc.Metadata;
import io.grpc.Status;

/**
 * How one attempt at a proof ended, for a caller who must decide whether to try again.
 *
 * @param proof empty if there is none
 * @param cause unspecified for a proof, and if no daemon answered or the connection broke
 * @param reason a sentence for the operator; empty for a proof
 */
public record ProofOutcome(ByteString proof, FailureCause cause, String reason) {
    public static ProofOutcome unreachable(String reason) {
        return new ProofOutcome(ByteString.EMPTY, FailureCause.FAILURE_CAUSE_UNSPECIFIED, reason);
    }

    public boolean proved() {
        return !proof.isEmpty();
    }

    static ProofOutcome answered(AwaitProofResponse answer, Metadata trailers) {
        boolean completed = answer.getStatus() == AwaitProofResponse.Status.COMPLETED;
        return new ProofOutcome(
                completed ? answer.getProof() : ByteString.EMPTY,
                completed
                        ? FailureCause.FAILURE_CAUSE_UNSPECIFIED
                        : Protocol.cause(trailers).orElse(FailureCause.INTERNAL),
                answer.getErrorMessage());
    }

    /** Errors that gRPC or a proxy raised have no trailer. */
    static ProofOutcome refused(Status status, Metadata trailers, String reason) {
        FailureCause byCode = switch (status.getCode()) {
            case INVALID_ARGUMENT -> FailureCause.INPUT;
            case RESOURCE_EXHAUSTED -> FailureCause.OVERLOADED;
            case PERMISSION_DENIED, UNAUTHENTICATED -> FailureCause.DENIED;
            default -> FailureCause.FAILURE_CAUSE_UNSPECIFIED;
        };
        return new ProofOutcome(ByteString.EMPTY, Protocol.cause(trailers).orElse(byCode), reason);
    }
}
