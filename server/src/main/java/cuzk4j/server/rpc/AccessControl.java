package cuzk4j.server.rpc;

import static java.util.Objects.requireNonNull;

import cuzk.control.v1.ControlGrpc;
import cuzk.control.v1.FailureCause;
import cuzk.trace.v1.TracingGrpc;
import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.engine.scheduler.Submission.Connection;
import cuzk4j.protocol.Protocol;
import cuzk4j.server.config.Subnet;
import cuzk4j.server.service.Caller;
import cuzk4j.server.socket.PeerNames;
import cuzk4j.server.upload.Upload;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.netty.channel.Channel;
import io.netty.channel.unix.DomainSocketChannel;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides who may make a call, before its request is read. A {@code daemon.allow} that lists addresses refuses all other
 * TCP callers. Operators are those that it lists, holders of a certificate, and callers on a Unix socket or loopback.
 * Anybody else may only prove. The call is refused, not the connection, so that Curio's log shows the reason.
 */
final class AccessControl implements ServerInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(AccessControl.class);

    /** A new method is for operators until it is listed here. The last three hide other callers' jobs themselves. */
    private static final Set<String> FOR_ANYBODY = names(
            HealthGrpc.getCheckMethod(),
            HealthGrpc.getWatchMethod(),
            ServerReflectionGrpc.getServerReflectionInfoMethod(),
            ProvingEngineGrpc.getProveMethod(),
            ProvingEngineGrpc.getSubmitProofMethod(),
            ProvingEngineGrpc.getAwaitProofMethod(),
            ProvingEngineGrpc.getGetMetricsMethod(),
            ProvingEngineGrpc.getCancelProofMethod(),
            ProvingEngineGrpc.getGetStatusMethod(),
            ControlGrpc.getGetDaemonStatusMethod());

    /** These change nothing, and tools repeat them, so the log leaves them out. */
    private static final Set<String> QUERIES = names(ControlGrpc.getListJobsMethod(), TracingGrpc.getGetTraceMethod());

    private volatile List<Subnet> allowed;

    AccessControl(List<Subnet> allowed) {
        this.allowed = allowed;
    }

    /** For the calls to come, on old connections too. */
    void use(List<Subnet> next) {
        allowed = next;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Caller caller;
        try {
            caller = identify(call, headers);
            authorize(caller, call.getMethodDescriptor());
        } catch (StatusRuntimeException refusal) {
            LOG.warn("refused a call: {}", refusal.getStatus().getDescription());
            call.close(refusal.getStatus(), requireNonNull(refusal.getTrailers()));
            return new ServerCall.Listener<>() {};
        }
        return Contexts.interceptCall(Context.current().withValue(Caller.CURRENT, caller), call, headers, next);
    }

    private Caller identify(ServerCall<?, ?> call, Metadata headers) {
        Channel channel = Upload.CURRENT.get().channel();
        String name = PeerNames.of(channel);
        Connection connection = Caller.connectionOf(channel, headers);
        if (!(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress peer)) {
            return new Caller(name, channel instanceof DomainSocketChannel, connection);
        }
        List<Subnet> listed = allowed;
        if (!Subnet.admits(listed, peer.getAddress())) {
            throw denied(name + " is not in the daemon's allow-list (daemon.allow)");
        }
        SSLSession tls = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
        if (tls == null) {
            return new Caller(name, !listed.isEmpty() || peer.getAddress().isLoopbackAddress(), connection);
        }
        try {
            return new Caller(name + " (" + tls.getPeerPrincipal().getName() + ")", true, connection);
        } catch (SSLPeerUnverifiedException e) {
            throw denied(name + " has shown no certificate");
        }
    }

    private static void authorize(Caller caller, MethodDescriptor<?, ?> method) {
        if (!FOR_ANYBODY.contains(method.getFullMethodName())) {
            if (!caller.operator()) {
                throw denied("%s may ask for proofs, but may not call %s. %s"
                        .formatted(caller.name(), method.getBareMethodName(), Caller.REMEDY));
            }
            if (!QUERIES.contains(method.getFullMethodName())) {
                LOG.info("{} calls {}", caller.name(), method.getBareMethodName());
            }
        }
    }

    private static StatusRuntimeException denied(String reason) {
        return Status.PERMISSION_DENIED
                .withDescription(reason)
                .asRuntimeException(Protocol.trailers(FailureCause.DENIED));
    }

    private static Set<String> names(MethodDescriptor<?, ?>... methods) {
        return Stream.of(methods).map(MethodDescriptor::getFullMethodName).collect(Collectors.toUnmodifiableSet());
    }
}
