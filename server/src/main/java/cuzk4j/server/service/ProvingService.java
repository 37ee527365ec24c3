package cuzk4j.server.service;

import static cuzk4j.server.log.Futures.afterwards;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.CancelProofRequest;
import cuzk.v1.CancelProofResponse;
import cuzk.v1.EvictSrsRequest;
import cuzk.v1.EvictSrsResponse;
import cuzk.v1.GPUStatus;
import cuzk.v1.GetMetricsResponse;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.PreloadSrsRequest;
import cuzk.v1.PreloadSrsResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import cuzk.v1.SubmitProofResponse;
import cuzk4j.engine.Engine;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.server.monitor.FailedRequests;
import cuzk4j.server.service.Routes.Reply;
import cuzk4j.server.upload.Upload;
import cuzk4j.server.wire.Causes;
import cuzk4j.server.wire.Messages;
import cuzk4j.server.wire.StatusMessage;
import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The eight calls of {@code cuzk.v1.ProvingEngine}, in terms of the engine. */
public final class ProvingService implements BindableService {
    private static final Logger LOG = LoggerFactory.getLogger(ProvingService.class);

    private final Engine engine;
    private final Supplier<String> metrics;
    private final FailedRequests failedRequests;
    private final Senders senders = new Senders();
    /** For each open sealing call, the action that fails it. */
    private final Set<Runnable> sealingCalls = ConcurrentHashMap.newKeySet();

    private volatile boolean failingSealingCalls;

    public ProvingService(Engine engine, Supplier<String> metrics, FailedRequests failedRequests) {
        this.engine = engine;
        this.metrics = metrics;
        this.failedRequests = failedRequests;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return new Routes(ProvingEngineGrpc.getServiceDescriptor())
                .addWithTrailers(ProvingEngineGrpc.getProveMethod(), this::prove)
                .add(ProvingEngineGrpc.getSubmitProofMethod(), this::submit)
                .addWithTrailers(ProvingEngineGrpc.getAwaitProofMethod(), this::await)
                .add(ProvingEngineGrpc.getCancelProofMethod(), this::cancel)
                .add(ProvingEngineGrpc.getPreloadSRSMethod(), this::preload)
                .add(ProvingEngineGrpc.getEvictSRSMethod(), this::evict)
                .add(ProvingEngineGrpc.getGetStatusMethod(), _ -> completedFuture(status()))
                .add(
                        ProvingEngineGrpc.getGetMetricsMethod(),
                        _ -> completedFuture(GetMetricsResponse.newBuilder()
                                .setPrometheusText(metrics.get())
                                .build()))
                .build();
    }

    /**
     * Answers the sealing calls that are left when the daemon stops. A draining engine turns them away much earlier,
     * but Curio retries SnapDeals without a pause and gives up after three errors. So they are held until a retry
     * can no longer reach this process.
     */
    public void failSealingCalls() {
        failingSealingCalls = true;
        sealingCalls.forEach(Runnable::run);
    }

    private CompletableFuture<Reply<ProveResponse>> prove(ProveRequest call) {
        if (!call.hasSubmit()) {
            throw new IllegalArgumentException("the request has no submit field");
        }
        SubmitProofRequest message = call.getSubmit();
        ProofRequest request = toRequest(message);
        Caller caller = Caller.CURRENT.get();
        Ticket ticket = engine.prove(message.getRequestId(), priority(message, request), request, caller.connection());
        senders.add(ticket, caller);
        boolean sealing = !KindPolicy.of(request.kind()).deadline();
        CompletableFuture<Reply<ProveResponse>> answer = ticket.result()
                .thenCompose(result -> sealing && isShutdown(result) ? new CompletableFuture<>() : response(result))
                .thenApply(reply -> new Reply<>(
                        ProveResponse.newBuilder().setResult(reply.message()).build(), reply.trailers()));
        afterwards(answer, ticket::close);
        Upload.CURRENT.get().submitted(failedRequests.watch(message, ticket, answer));
        if (sealing) {
            failAtStop(answer);
        }
        return answer;
    }

    private void failAtStop(CompletableFuture<?> call) {
        Runnable fail = () -> call.completeExceptionally(Causes.error(
                new Failure(Failure.Cause.SHUTDOWN, "the daemon stopped before this job was done; send it again")));
        sealingCalls.add(fail);
        afterwards(call, () -> sealingCalls.remove(fail));
        if (failingSealingCalls) {
            fail.run();
        }
    }

    private CompletableFuture<SubmitProofResponse> submit(SubmitProofRequest message) {
        ProofRequest request = toRequest(message);
        Ticket ticket = engine.submit(message.getRequestId(), priority(message, request), request);
        senders.add(ticket, Caller.CURRENT.get());
        afterwards(ticket.result(), ticket::close);
        Upload.CURRENT.get().submitted(failedRequests.watch(message, ticket, ticket.result()));
        SubmitProofResponse accepted = SubmitProofResponse.newBuilder()
                .setJobId(ticket.jobId())
                .setQueuePosition(ticket.queuePosition())
                .build();
        // Only a refusal fails this call; any other result is for AwaitProof.
        return ticket.result().isDone()
                ? response(ticket.result().join()).thenApply(_ -> accepted)
                : completedFuture(accepted);
    }

    private CompletableFuture<Reply<AwaitProofResponse>> await(AwaitProofRequest call) {
        Ticket ticket = engine.await(checkedId("job_id", call.getJobId()))
                .orElseThrow(() -> Status.NOT_FOUND
                        .withDescription("no job has the id '" + call.getJobId() + "', or its result is no longer kept")
                        .asRuntimeException());
        CompletableFuture<Reply<AwaitProofResponse>> answer = ticket.result().thenCompose(ProvingService::response);
        // Values from 2^63 up arrive negative, and are as good as no limit.
        if (call.getTimeoutMs() > 0) {
            AwaitProofResponse timeout = AwaitProofResponse.newBuilder()
                    .setJobId(call.getJobId())
                    .setStatus(AwaitProofResponse.Status.TIMEOUT)
                    .setErrorMessage("no result within " + call.getTimeoutMs() + " ms; the job goes on")
                    .build();
            answer.completeOnTimeout(new Reply<>(timeout, new Metadata()), call.getTimeoutMs(), TimeUnit.MILLISECONDS);
        }
        afterwards(answer, ticket::close);
        return answer;
    }

    private CompletableFuture<CancelProofResponse> cancel(CancelProofRequest call) {
        Caller caller = Caller.CURRENT.get();
        boolean cancelled = senders.mayCancel(caller, call.getJobId()) && engine.cancel(call.getJobId());
        if (cancelled) {
            LOG.info("{} cancels {}", caller.name(), call.getJobId());
        }
        // Another caller's job gets the answer of one that is not there, so that guessing ids tells nothing.
        return completedFuture(
                CancelProofResponse.newBuilder().setWasRunning(cancelled).build());
    }

    private GetStatusResponse status() {
        GetStatusResponse.Builder status = StatusMessage.of(engine.snapshot());
        if (!Caller.CURRENT.get().operator()) {
            status.getGpusBuilderList().forEach(GPUStatus.Builder::clearCurrentJobId);
        }
        return status.build();
    }

    private CompletableFuture<PreloadSrsResponse> preload(PreloadSrsRequest call) {
        return engine.preload(CircuitId.parse(checkedId("circuit_id", call.getCircuitId())))
                .thenApply(done -> PreloadSrsResponse.newBuilder()
                        .setAlreadyLoaded(done.alreadyLoaded())
                        .setLoadTimeMs(done.loadTime().toMillis())
                        .build());
    }

    private CompletableFuture<EvictSrsResponse> evict(EvictSrsRequest call) {
        return engine.evict(CircuitId.parse(checkedId("circuit_id", call.getCircuitId())))
                .thenApply(done -> EvictSrsResponse.newBuilder()
                        .setWasLoaded(done.wasLoaded())
                        .setFreedBytes(done.freedBytes())
                        .build());
    }

    private static ProofRequest toRequest(SubmitProofRequest message) {
        checkedId("request_id", message.getRequestId());
        return Messages.toRequest(message);
    }

    private static String checkedId(String field, String id) {
        if (id.length() > Ticket.MAX_ID_BYTES || id.getBytes(StandardCharsets.UTF_8).length > Ticket.MAX_ID_BYTES) {
            throw new IllegalArgumentException(field + " is longer than " + Ticket.MAX_ID_BYTES + " bytes");
        }
        return id;
    }

    private static Priority priority(SubmitProofRequest message, ProofRequest request) {
        return Messages.priority(message.getPriorityValue(), request.kind());
    }

    private static boolean isShutdown(JobResult result) {
        return result.failure() != null && result.failure().cause() == Failure.Cause.SHUTDOWN;
    }

    /** As in cuzk, a failed job is an ordinary answer. One that the daemon turned away is a gRPC error. */
    private static CompletableFuture<Reply<AwaitProofResponse>> response(JobResult result) {
        Failure failure = result.failure();
        if (failure != null && (isShutdown(result) || failure.cause() == Failure.Cause.OVERLOADED)) {
            return failedFuture(Causes.error(failure));
        }
        return completedFuture(new Reply<>(
                Messages.toResponse(result), failure == null ? new Metadata() : Causes.trailers(failure.cause())));
    }
}
