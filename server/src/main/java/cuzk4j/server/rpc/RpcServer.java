package cuzk4j.server.rpc;

import cuzk4j.protocol.Address;
import cuzk4j.protocol.NativeTransport;
import cuzk4j.protocol.Protocol;
import cuzk4j.protocol.TlsFiles;
import cuzk4j.server.config.TransportConfig;
import cuzk4j.server.socket.Acceptor;
import cuzk4j.server.socket.Endpoints;
import cuzk4j.server.upload.CallThreads;
import cuzk4j.server.upload.UploadGate;
import cuzk4j.server.upload.UploadStats;
import cuzk4j.server.upload.UploadTap;
import cuzk4j.support.TimeSource;
import io.grpc.BindableService;
import io.grpc.Codec;
import io.grpc.DecompressorRegistry;
import io.grpc.Server;
import io.grpc.netty.InternalProtocolNegotiator.ProtocolNegotiator;
import io.grpc.netty.InternalProtocolNegotiators;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gRPC server on its listening sockets, with the standard reflection service. */
public final class RpcServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RpcServer.class);

    /** Time for a peer to finish its handshake, or to take notice of a GOAWAY. */
    private static final Duration GRACE = Duration.ofMillis(200);

    /** gRPC's callbacks only copy a request and pass it on. The quotas admit seven large ones, so one thread stays free. */
    private static final int CALLBACK_THREADS = 8;

    /** More than the gate lets wait, since a client queues the calls beyond this, a WinningPoSt among them. */
    private static final int MOST_CALLS_PER_CONNECTION = 32_768;

    private static final int MOST_HEADER_BYTES = 8 << 10;

    /** It warns, with a stack, of each unsent answer on a connection that closes. The field keeps its level alive. */
    private static final java.util.logging.Logger STREAM_ERRORS =
            java.util.logging.Logger.getLogger("io.grpc.netty.NettyServerHandler");

    static {
        STREAM_ERRORS.setLevel(Level.SEVERE);
    }

    private final Acceptor acceptor;
    private final UploadGate gate;
    private final UploadTap tap;
    private final AccessControl access;
    private final EventLoopGroup loops;
    private final ExecutorService callbacks = CallThreads.pool("callback", CALLBACK_THREADS);
    private final DeferredServices services = new DeferredServices();
    private final OpenCalls openCalls = new OpenCalls();
    private final Server server;

    private RpcServer(Endpoints endpoints, TransportConfig config, ProtocolNegotiator negotiator) throws IOException {
        acceptor = new Acceptor(endpoints);
        gate = new UploadGate(config);
        tap = new UploadTap(negotiator, endpoints.listen() instanceof Address.Tcp);
        access = new AccessControl(config.allowed());
        loops = NativeTransport.loops(
                "grpc-io", Math.min(4, Runtime.getRuntime().availableProcessors()));
        server = transport(config)
                .protocolNegotiator(tap)
                .addStreamTracerFactory(tap)
                .addStreamTracerFactory(openCalls)
                .fallbackHandlerRegistry(services)
                .intercept(gate)
                // Interceptors run last to first.
                .intercept(access)
                .intercept(tap)
                .build()
                .start();
        acceptor.start();
        warnIfOpen(config);
    }

    /** Takes connections at once, and holds their calls until {@link #serve}. The sockets are ours even if this fails. */
    public static RpcServer start(Endpoints endpoints, TransportConfig config) throws IOException {
        ProtocolNegotiator negotiator;
        try {
            negotiator = negotiator(config);
        } catch (IOException e) {
            endpoints.abandon();
            throw e;
        }
        return new RpcServer(endpoints, config, negotiator);
    }

    private static ProtocolNegotiator negotiator(TransportConfig config) throws IOException {
        TlsFiles tls = config.tls();
        return tls == null
                ? InternalProtocolNegotiators.serverPlaintext()
                : InternalProtocolNegotiators.serverTls(tls.serverContext());
    }

    private void warnIfOpen(TransportConfig config) {
        if (config.tls() == null && config.allowed().isEmpty()) {
            acceptor.exposedAddresses()
                    .forEach(address -> LOG.warn(
                            "anybody who can reach {} can ask for proofs; set daemon.allow, or mutual TLS", address));
        }
    }

    /** Sets no limit on a connection's age: Curio keeps one connection for everything. */
    private NettyServerBuilder transport(TransportConfig config) {
        long keepalive = config.keepalive().toNanos();
        return NettyServerBuilder.forAddress(acceptor.channelAddress())
                .channelFactory(acceptor::channel)
                .bossEventLoopGroup(loops)
                .workerEventLoopGroup(loops)
                .withChildOption(ChannelOption.SO_KEEPALIVE, null)
                .executor(callbacks)
                .maxConcurrentCallsPerConnection(MOST_CALLS_PER_CONNECTION)
                .maxInboundMetadataSize(MOST_HEADER_BYTES)
                .maxInboundMessageSize(Protocol.MAX_MESSAGE_BYTES)
                .flowControlWindow(TransportConfig.WAITING_WINDOW_BYTES)
                // The length of a compressed request would not bound its memory.
                .decompressorRegistry(DecompressorRegistry.emptyInstance().with(Codec.Identity.NONE, false))
                .keepAliveTime(keepalive, TimeUnit.NANOSECONDS)
                .keepAliveTimeout(keepalive, TimeUnit.NANOSECONDS)
                .permitKeepAliveTime(0, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true);
    }

    /** Call once. */
    public void serve(UploadGate.Refusals refusals, List<BindableService> all) {
        gate.reportTo(refusals);
        services.open(Stream.concat(all.stream(), Stream.of(ProtoReflectionServiceV1.newInstance()))
                .toList());
    }

    /** Takes over the allow-list, and reads the TLS files again. If they are bad, it changes nothing. */
    public void reconfigure(TransportConfig config) throws IOException {
        tap.use(negotiator(config));
        access.use(config.allowed());
        warnIfOpen(config);
    }

    public Acceptor acceptor() {
        return acceptor;
    }

    public UploadStats uploads() {
        return gate;
    }

    public boolean hasOpenPost() {
        return gate.hasOpenPost();
    }

    /**
     * Sends callers on to the next process, and waits for the PoSts that this one has taken. Connections are no longer
     * accepted from the first moment, so on systemd's socket they queue up instead of being cut in their handshake.
     *
     * @param failSealingCalls is run once a retry can no longer reach this process
     */
    public void handOver(TimeSource time, Duration limit, Runnable failSealingCalls) throws InterruptedException {
        acceptor.stop();
        time.sleep(GRACE);
        server.shutdown();
        long deadline = System.nanoTime() + limit.toNanos();
        do {
            server.awaitTermination(GRACE.toMillis(), TimeUnit.MILLISECONDS);
            failSealingCalls.run();
        } while (!openCalls.isEmpty() && deadline - System.nanoTime() > 0);
    }

    /** Lets the last answers go out, and then cuts whatever is left. */
    @Override
    public void close() {
        acceptor.stop();
        try {
            server.shutdown().awaitTermination(1, TimeUnit.SECONDS);
            server.shutdownNow().awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        callbacks.shutdownNow();
        services.open(List.of());
        gate.close();
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
