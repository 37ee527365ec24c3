package cuzk4j.client;

import cuzk.control.v1.CancelJobsRequest;
import cuzk.control.v1.ControlGrpc;
import cuzk.control.v1.ControlGrpc.ControlBlockingStub;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.DrainRequest;
import cuzk.control.v1.EnableCardRequest;
import cuzk.control.v1.GetDaemonStatusRequest;
import cuzk.control.v1.JobList;
import cuzk.control.v1.ListJobsRequest;
import cuzk.control.v1.MinerSector;
import cuzk.control.v1.PauseRequest;
import cuzk.control.v1.ReloadRequest;
import cuzk.control.v1.ReloadResponse;
import cuzk.control.v1.ResumeRequest;
import cuzk.trace.v1.GetTraceRequest;
import cuzk.trace.v1.Trace;
import cuzk.trace.v1.TracingGrpc;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.CancelProofRequest;
import cuzk.v1.EvictSrsRequest;
import cuzk.v1.EvictSrsResponse;
import cuzk.v1.GetMetricsRequest;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.PreloadSrsRequest;
import cuzk.v1.PreloadSrsResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.ProvingEngineGrpc.ProvingEngineBlockingStub;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.NativeTransport;
import cuzk4j.protocol.Protocol;
import cuzk4j.protocol.TlsFiles;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a daemon, ours or cuzk, which carries all calls as Curio's does. It is made by the first call.
 * Calls that get no answer throw {@link DaemonException}. Those of our control service, from {@link #daemonStatus} on,
 * throw {@link OlderDaemonException} if the daemon does not have it.
 */
public final class DaemonClient implements AutoCloseable {
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(30);

    /** Without pings, a call to a host that lost its power would wait for ever. */
    private static final Duration KEEPALIVE = Duration.ofSeconds(60);

    private final Address address;
    private final CallFailures failures;
    private final EventLoopGroup loop;
    private final ManagedChannel channel;

    private DaemonClient(Address address, boolean tls, NettyChannelBuilder builder) {
        this.address = address;
        failures = new CallFailures(address, tls);
        loop = NativeTransport.loops("grpc-client", 1);
        channel = builder.eventLoopGroup(loop)
                .disableRetry()
                .keepAliveTime(KEEPALIVE.toSeconds(), TimeUnit.SECONDS)
                .keepAliveTimeout(KEEPALIVE.toSeconds(), TimeUnit.SECONDS)
                .maxInboundMessageSize(Protocol.MAX_MESSAGE_BYTES)
                .build();
    }

    /** Takes an address in any form that {@link Address#parse} reads. */
    public static DaemonClient connect(String address) {
        return connect(address, null);
    }

    public static DaemonClient connect(String address, @Nullable TlsFiles tls) {
        Address parsed = Address.parse(address);
        NativeTransport.require();
        try {
            NettyChannelBuilder builder = builder(parsed);
            return new DaemonClient(
                    parsed,
                    tls != null,
                    tls == null ? builder.usePlaintext() : builder.sslContext(tls.clientContext()));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private static NettyChannelBuilder builder(Address address) throws IOException {
        return switch (address) {
            case Address.Tcp tcp ->
                NettyChannelBuilder.forAddress(tcp.resolve())
                        .channelType(EpollSocketChannel.class, InetSocketAddress.class);
            case Address.Unix unix ->
                NettyChannelBuilder.forAddress(
                                new DomainSocketAddress(unix.path().toString()))
                        .channelType(EpollDomainSocketChannel.class, DomainSocketAddress.class)
                        .withOption(ChannelOption.SO_KEEPALIVE, null)
                        .overrideAuthority("localhost");
        };
    }

    /** Waits for as long as the job takes. */
    public AwaitProofResponse prove(SubmitProofRequest request) {
        return call(stub -> stub.prove(proveRequest(request)).getResult());
    }

    /** Cancelling the future ends the call. */
    public CompletableFuture<AwaitProofResponse> proveAsync(SubmitProofRequest request) {
        return startProve(request, (answer, _) -> answer, (status, trailers) -> {
            throw explain(status.asRuntimeException(trailers));
        });
    }

    /**
     * Makes one attempt at a proof, and says what is to blame if there is none. The future never fails, and cancelling
     * it ends the call. A daemon that was away is dialled again at once, so the caller decides how long to pause.
     */
    public CompletableFuture<ProofOutcome> attempt(SubmitProofRequest request) {
        channel.resetConnectBackoff();
        return startProve(
                request,
                ProofOutcome::answered,
                (status, trailers) -> ProofOutcome.refused(status, trailers, failures.describe(status)));
    }

    /** cuzk's call: ends the job for the callers under this id, and returns whether it was unfinished. */
    public boolean cancel(String jobId) {
        CancelProofRequest request =
                CancelProofRequest.newBuilder().setJobId(jobId).build();
        return call(stub -> stub.withDeadlineAfter(QUERY_TIMEOUT).cancelProof(request))
                .getWasRunning();
    }

    /** Throws unless the daemon answers in this time. A call that has no deadline would wait for ever on a frozen one. */
    public void awaitAnswer(Duration timeout) {
        try {
            var _ = ProvingEngineGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(timeout)
                    .getStatus(GetStatusRequest.getDefaultInstance());
        } catch (StatusRuntimeException e) {
            if (Set.of(Status.Code.DEADLINE_EXCEEDED, Status.Code.UNAVAILABLE)
                    .contains(e.getStatus().getCode())) {
                throw explain(e);
            }
        }
    }

    public GetStatusResponse status() {
        return call(stub -> stub.withDeadlineAfter(QUERY_TIMEOUT).getStatus(GetStatusRequest.getDefaultInstance()));
    }

    /** In Prometheus's text format. */
    public String metrics() {
        return call(stub -> stub.withDeadlineAfter(QUERY_TIMEOUT).getMetrics(GetMetricsRequest.getDefaultInstance()))
                .getPrometheusText();
    }

    public PreloadSrsResponse preload(String circuitId) {
        return call(stub -> stub.preloadSRS(
                PreloadSrsRequest.newBuilder().setCircuitId(circuitId).build()));
    }

    public EvictSrsResponse evict(String circuitId) {
        return call(stub -> stub.evictSRS(
                EvictSrsRequest.newBuilder().setCircuitId(circuitId).build()));
    }

    public DaemonStatus daemonStatus() {
        return query(stub -> stub.getDaemonStatus(GetDaemonStatusRequest.getDefaultInstance()));
    }

    /** The status with its health, capabilities and problems. A daemon that does not report those is refused. */
    public DaemonStatus account() {
        DaemonStatus status = daemonStatus();
        if (status.getHealth() == DaemonStatus.Health.HEALTH_UNSPECIFIED) {
            throw new OlderDaemonException(address, null);
        }
        return status;
    }

    public Trace trace(GetTraceRequest request) {
        return ownCall(() -> TracingGrpc.newBlockingStub(channel)
                .withDeadlineAfter(QUERY_TIMEOUT)
                .getTrace(request));
    }

    public JobList jobs() {
        return query(stub -> stub.listJobs(ListJobsRequest.getDefaultInstance()));
    }

    /** A daemon that would ignore the request's fields is refused. */
    public JobList jobs(ListJobsRequest request) {
        JobList list = query(stub -> stub.listJobs(request));
        if (!list.hasEnded()) {
            throw new OlderDaemonException(address, null);
        }
        return list;
    }

    /** Cancels the unfinished jobs with this job id or request id, for all their callers, and returns their ids. */
    public List<String> cancelJobs(String id) {
        return query(stub ->
                        stub.cancelJobs(CancelJobsRequest.newBuilder().setId(id).build()))
                .getJobIdsList();
    }

    /** Cancels the unfinished jobs of a sector, and returns their ids. */
    public List<String> cancelSector(long minerId, long sectorNumber) {
        CancelJobsRequest request = CancelJobsRequest.newBuilder()
                .setSector(MinerSector.newBuilder().setMinerId(minerId).setSectorNumber(sectorNumber))
                .build();
        return query(stub -> stub.cancelJobs(request)).getJobIdsList();
    }

    /** Waits until sealing has left the cards, and returns whether it was paused already. */
    public boolean pause(boolean releaseCards) {
        PauseRequest request =
                PauseRequest.newBuilder().setReleaseCards(releaseCards).build();
        return control(stub -> stub.pause(request)).getWasPaused();
    }

    /** Takes the daemon out of a balancer's rotation, and waits until its jobs have ended. */
    public void drain() {
        var _ = control(stub -> stub.drain(DrainRequest.getDefaultInstance()));
    }

    /** Returns whether sealing was paused, or drained. */
    public boolean resume() {
        return query(stub -> stub.resume(ResumeRequest.getDefaultInstance())).getWasPaused();
    }

    /** Waits for the card's test, and returns whether the card had been out. */
    public boolean enable(int card) {
        return control(stub -> stub.enableCard(
                        EnableCardRequest.newBuilder().setCard(card).build()))
                .getWasOut();
    }

    public ReloadResponse reload() {
        return query(stub -> stub.reload(ReloadRequest.getDefaultInstance()));
    }

    public Address address() {
        return address;
    }

    public ManagedChannel channel() {
        return channel;
    }

    /** Drops the calls that are still open. */
    @Override
    public void close() {
        try {
            channel.shutdownNow().awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static ProveRequest proveRequest(SubmitProofRequest request) {
        return ProveRequest.newBuilder().setSubmit(request).build();
    }

    private <T> T call(Function<ProvingEngineBlockingStub, T> rpc) {
        try {
            return rpc.apply(ProvingEngineGrpc.newBlockingStub(channel));
        } catch (StatusRuntimeException e) {
            throw explain(e);
        }
    }

    private <T> T query(Function<ControlBlockingStub, T> rpc) {
        return control(stub -> rpc.apply(stub.withDeadlineAfter(QUERY_TIMEOUT)));
    }

    private <T> T control(Function<ControlBlockingStub, T> rpc) {
        return ownCall(() -> rpc.apply(ControlGrpc.newBlockingStub(channel)));
    }

    private <T> T ownCall(Supplier<T> rpc) {
        try {
            return rpc.get();
        } catch (StatusRuntimeException e) {
            throw e.getStatus().getCode() == Status.Code.UNIMPLEMENTED
                    ? new OlderDaemonException(address, e)
                    : explain(e);
        }
    }

    /** The stubs hide the trailers of a call that ends well. */
    private <T> CompletableFuture<T> startProve(
            SubmitProofRequest request,
            BiFunction<AwaitProofResponse, Metadata, T> answered,
            BiFunction<Status, Metadata, T> refused) {
        CompletableFuture<T> end = new CompletableFuture<>();
        ClientCall<ProveRequest, ProveResponse> call =
                channel.newCall(ProvingEngineGrpc.getProveMethod(), CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    private AwaitProofResponse answer = AwaitProofResponse.getDefaultInstance();

                    @Override
                    public void onMessage(ProveResponse response) {
                        answer = response.getResult();
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        try {
                            end.complete(
                                    status.isOk() ? answered.apply(answer, trailers) : refused.apply(status, trailers));
                        } catch (DaemonException e) {
                            end.completeExceptionally(e);
                        }
                    }
                },
                new Metadata());
        call.request(1);
        call.sendMessage(proveRequest(request));
        call.halfClose();
        var _ = end.whenComplete((_, _) -> {
            if (end.isCancelled()) {
                call.cancel("the caller left", null);
            }
        });
        return end;
    }

    private DaemonException explain(StatusRuntimeException error) {
        return new DaemonException(failures.describe(error.getStatus()), error);
    }
}
