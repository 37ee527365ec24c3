package cuzk4j.server.rpc;

import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.server.config.TlsFiles;
import cuzk4j.server.config.TransportConfig;
import cuzk4j.server.service.ProvingService;
import cuzk4j.server.socket.ListeningSocket;
import cuzk4j.server.socket.Tls;
import cuzk4j.server.upload.UploadGate;
import cuzk4j.server.upload.UploadTap;
import io.grpc.Codec;
import io.grpc.DecompressorRegistry;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.InternalProtocolNegotiators;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gRPC server on a listening socket, with the standard health and reflection services. */
public final class RpcServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RpcServer.class);

    /** Time for a peer to finish its handshake, or to take notice of a GOAWAY. */
    private static final Duration SETTLE = Duration.ofMillis(200);

    private final ListeningSocket socket;
    private final ProvingService service;
    private final ServerChannel listener;
    private final EventLoopGroup loops;
    // Platform threads: hashing ten PoReps would keep a virtual thread with a WinningPoSt from running.
    private final ExecutorService calls = Executors.newCachedThreadPool(new DefaultThreadFactory("grpc-call", true));
    private final HealthStatusManager health = new HealthStatusManager();
    private final OpenCalls openCalls = new OpenCalls();
    private final Server server;

    /** Takes calls at once, and reports NOT_SERVING until {@link #setServing}. The socket is ours from here on. */
    public RpcServer(ListeningSocket socket, TransportConfig config, UploadGate gate, ProvingService service)
            throws IOException {
        this.socket = socket;
        this.service = service;
        TlsFiles tls = config.tls();
        UploadTap tap = new UploadTap(
                tls == null
                        ? InternalProtocolNegotiators.serverPlaintext()
                        : InternalProtocolNegotiators.serverTls(Tls.server(tls)));
        listener = socket.toChannel();
        loops = new MultiThreadIoEventLoopGroup(
                Math.min(4, Runtime.getRuntime().availableProcessors()),
                new DefaultThreadFactory("grpc-io", true),
                EpollIoHandler.newFactory());
        setServing(false);
        server = transport(config)
                .protocolNegotiator(tap)
                .addStreamTracerFactory(tap)
                .addStreamTracerFactory(openCalls)
                .addService(service)
                .addService(health.getHealthService())
                .addService(ProtoReflectionServiceV1.newInstance())
                .intercept(gate)
                // Interceptors run last to first.
                .intercept(new AllowList(config.allowed()))
                .build()
                .start();
        if (socket.isExposed() && tls == null && config.allowed().isEmpty()) {
            LOG.warn("anybody who can reach {} can use this daemon; set daemon.allow, or mutual TLS", socket.address());
        }
    }

    /** Sets no limit on a connection's age or its calls: Curio keeps one connection for everything. */
    private NettyServerBuilder transport(TransportConfig config) {
        long keepalive = config.keepalive().toNanos();
        return NettyServerBuilder.forAddress(socket.local())
                .channelFactory(() -> listener)
                .bossEventLoopGroup(loops)
                .workerEventLoopGroup(loops)
                .withChildOption(ChannelOption.SO_KEEPALIVE, null)
                .executor(calls)
                .maxInboundMessageSize(TransportConfig.MAX_MESSAGE_BYTES)
                .flowControlWindow(TransportConfig.WINDOW_BYTES)
                // The length of a compressed request would not bound its memory.
                .decompressorRegistry(DecompressorRegistry.emptyInstance().with(Codec.Identity.NONE, false))
                .keepAliveTime(keepalive, TimeUnit.NANOSECONDS)
                .keepAliveTimeout(keepalive, TimeUnit.NANOSECONDS)
                .permitKeepAliveTime(0, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true);
    }

    public void setServing(boolean serving) {
        ServingStatus status = serving ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
        health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, status);
        health.setStatus(ProvingEngineGrpc.SERVICE_NAME, status);
    }

    /**
     * Sends callers on to the next process, and waits for the PoSts that this one has taken. Connections are no longer
     * accepted from the first moment, so on systemd's socket they queue up instead of being cut in their handshake.
     */
    public void handOver(Duration limit) throws InterruptedException {
        socket.removeFile();
        listener.config().setAutoRead(false);
        Thread.sleep(SETTLE);
        server.shutdown();
        long deadline = System.nanoTime() + limit.toNanos();
        do {
            server.awaitTermination(SETTLE.toMillis(), TimeUnit.MILLISECONDS);
            service.dismissSealing();
        } while (!openCalls.isEmpty() && deadline - System.nanoTime() > 0);
    }

    /** Lets the last answers go out, and then cuts whatever is left. */
    @Override
    public void close() {
        try {
            server.shutdown().awaitTermination(1, TimeUnit.SECONDS);
            server.shutdownNow().awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        calls.shutdownNow();
    }
}
