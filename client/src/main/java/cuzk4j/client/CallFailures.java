package cuzk4j.client;

import com.google.common.base.Throwables;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.NativeTransport;
import io.grpc.Status;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.FileNotFoundException;
import java.nio.channels.ClosedChannelException;
import javax.net.ssl.SSLException;

/** Says why a call got no answer, in terms of what the operator typed. */
record CallFailures(Address address, boolean tls) {
    /** "HTTP/", as Netty quotes the first bytes of a reply that is no HTTP/2. */
    private static final String HTTP_1 = "485454502f";

    /** How gRPC describes a hang-up that came with no error. */
    private static final String HUNG_UP = "Network closed for unknown reason";

    String describe(Status status) {
        if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
            return "no answer from a daemon at " + address + " in time: it hangs, or its host cannot be reached";
        }
        Throwable cause = HUNG_UP.equals(status.getDescription()) ? new ClosedChannelException() : status.getCause();
        return cause == null
                ? "the call to %s ended with %s: %s".formatted(address, status.getCode(), status.getDescription())
                : "no answer from a daemon at " + address + ": " + reason(cause);
    }

    private String reason(Throwable cause) {
        Throwable root = Throwables.getRootCause(cause);
        String message = NativeTransport.reason(root);
        return switch (root) {
            case FileNotFoundException _ -> "no such socket";
            case Http2Exception _
            when message.contains(HTTP_1) ->
                "that port serves web pages, as daemon.status_listen does; give the address of daemon.listen";
            case NotSslRecordException _ -> "it does not speak TLS; leave out the --tls options";
            case ClosedChannelException _ ->
                tls
                        ? "it closed the connection; it may have stopped, or not trust this certificate"
                        : "it closed the connection; it may have stopped, or want mutual TLS (--tls-ca, --tls-cert, --tls-key)";
            default -> {
                if (Throwables.getCausalChain(cause).stream().anyMatch(SSLException.class::isInstance)) {
                    yield "the TLS handshake failed: " + message;
                }
                yield address instanceof Address.Unix && message.equals("Permission denied")
                        ? "permission denied; run this as the daemon's user, or join the socket's group"
                        : message;
            }
        };
    }
}
