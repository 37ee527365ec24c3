package cuzk4j.server.rpc;

import cuzk.control.v1.FailureCause;
import cuzk4j.protocol.Protocol;
import cuzk4j.server.config.Subnet;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.net.InetSocketAddress;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refuses TCP callers that {@code daemon.allow} does not list, before their request is read. The call is refused, not
 * the connection, so that Curio's log shows the reason.
 */
final class AllowList implements ServerInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(AllowList.class);

    private volatile List<Subnet> allowed;

    AllowList(List<Subnet> allowed) {
        this.allowed = allowed;
    }

    /** For the calls to come, on old connections too. */
    void use(List<Subnet> next) {
        allowed = next;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        if (call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress peer
                && !Subnet.admits(allowed, peer.getAddress())) {
            String reason = peer.getAddress().getHostAddress() + " is not in the daemon's allow-list (daemon.allow)";
            LOG.warn("refused a call: {}", reason);
            call.close(Status.PERMISSION_DENIED.withDescription(reason), Protocol.trailers(FailureCause.DENIED));
            return new ServerCall.Listener<>() {};
        }
        return next.startCall(call, headers);
    }
}
