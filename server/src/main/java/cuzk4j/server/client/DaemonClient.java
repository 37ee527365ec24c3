package cuzk4j.server.client;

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
import cuzk4j.server.config.Address;
import cuzk4j.server.config.TlsFiles;
import cuzk4j.server.socket.Tls;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.StreamObserver;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a daemon, ours or cuzk, which carries all calls as Curio's does. It is made by the first call.
 * Calls that get no answer throw {@link DaemonException}.
 */
public final class DaemonClient implements AutoCloseable {
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(30);

    private final Address address;
    private final EventLoopGroup loop;
    private final ManagedChannel channel;

    private DaemonClient(Address address, NettyChannelBuilder builder) {
        this.address = address;
        loop = new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory("grpc-client", true), EpollIoHandler.newFactory());
        channel = builder.eventLoopGroup(loop).disableRetry().build();
    }

    /** Takes an address in any form that {@link Address#parse} reads. */
    public static DaemonClient connect(String address) {
        return connect(address, null);
    }

    public static DaemonClient connect(String address, @Nullable TlsFiles tls) {
        Address parsed = Address.parse(address);
        try {
            NettyChannelBuilder builder = builder(parsed);
            return new DaemonClient(parsed, tls == null ? builder.usePlaintext() : builder.sslContext(Tls.client(tls)));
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

    public CompletableFuture<AwaitProofResponse> proveAsync(SubmitProofRequest request) {
        CompletableFuture<AwaitProofResponse> answer = new CompletableFuture<>();
        ProvingEngineGrpc.newStub(channel).prove(proveRequest(request), new StreamObserver<>() {
            @Override
            public void onNext(ProveResponse response) {
                answer.complete(response.getResult());
            }

            @Override
            public void onError(Throwable error) {
                answer.completeExceptionally(explain(error));
            }

            @Override
            public void onCompleted() {
                // A unary call has delivered its one answer by now.
            }
        });
        return answer;
    }

    /** Returns whether the job was unfinished. */
    public boolean cancel(String jobId) {
        CancelProofRequest request =
                CancelProofRequest.newBuilder().setJobId(jobId).build();
        return call(stub -> stub.withDeadlineAfter(QUERY_TIMEOUT).cancelProof(request))
                .getWasRunning();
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

    private DaemonException explain(Throwable error) {
        Status status = Status.fromThrowable(error);
        Throwable cause = status.getCause();
        if (cause == null) {
            return new DaemonException(
                    "the call to %s ended with %s: %s".formatted(address, status.getCode(), status.getDescription()),
                    error);
        }
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        // Netty reports a missing socket file with no message.
        String reason = cause.getMessage() == null ? "no such socket" : cause.getMessage();
        return new DaemonException("no answer from a daemon at " + address + ": " + reason, error);
    }
}
