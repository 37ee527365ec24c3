package cuzk4j.server.wire;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Priority;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Workers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Requests and results, between the wire's types and the engine's. No proof data is copied. */
public final class Messages {
    /** In the order of their numbers on the wire, from 1. */
    private static final List<ProofKind> KINDS =
            List.of(ProofKind.POREP, ProofKind.SNAP, ProofKind.WINDOW_POST, ProofKind.WINNING_POST);

    private Messages() {}

    /** Throws an {@link IllegalArgumentException} if the message names no known proof kind. */
    public static ProofRequest toRequest(SubmitProofRequest message) {
        ProofKind kind = kind(message.getProofKindValue())
                .orElseThrow(() -> new IllegalArgumentException("proof_kind is " + message.getProofKindValue()
                        + "; it must be 1 (PoRep), 2 (SnapDeals), 3 (WindowPoSt) or 4 (WinningPoSt)"));
        return new ProofRequest(
                kind,
                message.getRegisteredProof(),
                message.getSectorSize(),
                message.getSectorNumber(),
                message.getMinerId(),
                message.getVanillaProof().asReadOnlyByteBuffer(),
                // A view, so that a request of countless entries is not held as countless buffers while it waits.
                Lists.transform(message.getVanillaProofsList(), ByteString::asReadOnlyByteBuffer),
                message.getRandomness().asReadOnlyByteBuffer(),
                message.getPartitionIndex(),
                message.getCommROld().asReadOnlyByteBuffer(),
                message.getCommRNew().asReadOnlyByteBuffer(),
                message.getCommDNew().asReadOnlyByteBuffer());
    }

    /** What the message asks to be proved, decoded on the common workers. */
    public static Statement toStatement(SubmitProofRequest message) {
        return Statements.decode(toRequest(message), Workers.common());
    }

    /** Leaves the id and the priority unset. */
    public static SubmitProofRequest toMessage(ProofRequest request) {
        return SubmitProofRequest.newBuilder()
                .setProofKind(onWire(request.kind()))
                .setRegisteredProof(request.registeredProof())
                .setSectorSize(request.sectorSize())
                .setSectorNumber(request.sectorNumber())
                .setMinerId(request.minerId())
                .setVanillaProof(wrap(request.vanillaProof()))
                .addAllVanillaProofs(
                        request.vanillaProofs().stream().map(Messages::wrap).toList())
                .setRandomness(wrap(request.randomness()))
                .setPartitionIndex(request.partitionIndex())
                .setCommROld(wrap(request.commROld()))
                .setCommRNew(wrap(request.commRNew()))
                .setCommDNew(wrap(request.commDNew()))
                .build();
    }

    public static Optional<ProofKind> kind(int number) {
        return number >= 1 && number <= KINDS.size() ? Optional.of(KINDS.get(number - 1)) : Optional.empty();
    }

    public static cuzk.v1.ProofKind onWire(ProofKind kind) {
        return cuzk.v1.ProofKind.forNumber(KINDS.indexOf(kind) + 1);
    }

    static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    /** As in cuzk, a number that it does not know is NORMAL. */
    public static Priority priority(int number, ProofKind kind) {
        return switch (number) {
            case cuzk.v1.Priority.PRIORITY_UNSPECIFIED_VALUE -> Priority.defaultFor(kind);
            case cuzk.v1.Priority.LOW_VALUE -> Priority.LOW;
            case cuzk.v1.Priority.HIGH_VALUE -> Priority.HIGH;
            case cuzk.v1.Priority.CRITICAL_VALUE -> Priority.CRITICAL;
            default -> Priority.NORMAL;
        };
    }

    public static AwaitProofResponse toResponse(JobResult result) {
        Failure failure = result.failure();
        JobResult.Timings timings = result.timings();
        return AwaitProofResponse.newBuilder()
                .setJobId(result.jobId())
                .setStatus(
                        switch (result.outcome()) {
                            case COMPLETED -> AwaitProofResponse.Status.COMPLETED;
                            case FAILED, REFUSED, INTERRUPTED -> AwaitProofResponse.Status.FAILED;
                            case CANCELLED -> AwaitProofResponse.Status.CANCELLED;
                        })
                .setProof(ByteString.copyFrom(result.proof()))
                .setErrorMessage(failure == null ? "" : failure.message())
                .setQueueWaitMs(timings.queueWait().toMillis())
                .setSrsLoadMs(timings.load().toMillis())
                .setSynthesisMs(timings.witness().toMillis())
                .setGpuComputeMs(timings.card().toMillis())
                .setTotalMs(timings.total().toMillis())
                .build();
    }

    private static ByteString wrap(ByteBuffer buffer) {
        return UnsafeByteOperations.unsafeWrap(buffer.slice());
    }
}
