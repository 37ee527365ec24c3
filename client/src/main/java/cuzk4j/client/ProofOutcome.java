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
 * @param proof empty unless it is {@link Verdict#PROVED}
 * @param reason a sentence for the operator; empty for a proof
 */
public record ProofOutcome(Verdict verdict, ByteString proof, String reason) {
    public enum Verdict {
        PROVED,
        /** The request is malformed, past a limit, or its vanilla proof is wrong. It would fail again. */
        BAD_INPUT,
        /** An operator cancelled the job. */
        CANCELLED,
        /** No daemon answered, or the connection broke. */
        AWAY,
        FULL,
        DRAINING,
        /** The daemon does not admit this caller. */
        DENIED,
        CARD,
        MEMORY,
        PARAMETERS,
        /** A defect of the daemon. */
        INTERNAL,
        /** The job failed on a daemon that does not say what is to blame: cuzk, or cuzk4j 0.1.0. */
        UNEXPLAINED
    }

    static ProofOutcome answered(AwaitProofResponse answer, Metadata trailers) {
        Verdict verdict = switch (answer.getStatus()) {
            case COMPLETED -> Verdict.PROVED;
            case CANCELLED -> Verdict.CANCELLED;
            default -> verdict(Protocol.cause(trailers), Verdict.UNEXPLAINED);
        };
        return new ProofOutcome(verdict, answer.getProof(), answer.getErrorMessage());
    }

    static ProofOutcome refused(Status status, Metadata trailers, String reason) {
        Verdict byCode = switch (status.getCode()) {
            case INVALID_ARGUMENT -> Verdict.BAD_INPUT;
            case RESOURCE_EXHAUSTED -> Verdict.FULL;
            case PERMISSION_DENIED, UNAUTHENTICATED -> Verdict.DENIED;
            default -> Verdict.AWAY;
        };
        return new ProofOutcome(verdict(Protocol.cause(trailers), byCode), ByteString.EMPTY, reason);
    }

    private static Verdict verdict(FailureCause cause, Verdict otherwise) {
        return switch (cause) {
            case INPUT -> Verdict.BAD_INPUT;
            case PARAMETERS -> Verdict.PARAMETERS;
            case CARD -> Verdict.CARD;
            case MEMORY -> Verdict.MEMORY;
            case OVERLOADED -> Verdict.FULL;
            case SHUTDOWN -> Verdict.DRAINING;
            case CANCELLED -> Verdict.CANCELLED;
            case INTERNAL -> Verdict.INTERNAL;
            case FAILURE_CAUSE_UNSPECIFIED, UNRECOGNIZED -> otherwise;
        };
    }
}
