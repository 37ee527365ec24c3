package cuzk4j.server.upload;

import static cuzk4j.server.log.Futures.afterwards;

import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.engine.model.Treatment;
import cuzk4j.server.config.TransportConfig;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a call's request is read. Until then HTTP/2's flow control stops that call alone, after one window,
 * and the others on its connection go on. Sealing and PoSt have a room each, so neither waits for the other, and a
 * request that fits one window, as every WinningPoSt does, never waits.
 */
public final class UploadGate implements ServerInterceptor, Uploads {
    private static final Logger LOG = LoggerFactory.getLogger(UploadGate.class);
    private static final String PROVE = ProvingEngineGrpc.getProveMethod().getFullMethodName();
    private static final String SUBMIT =
            ProvingEngineGrpc.getSubmitProofMethod().getFullMethodName();

    private final ReceiveRoom sealing;
    private final ReceiveRoom post;
    private final Duration stallLimit;

    public UploadGate(TransportConfig config) {
        sealing = new ReceiveRoom(config.receiveBytes(), config.maxWaitingUploads());
        post = new ReceiveRoom(config.receiveBytes(), Integer.MAX_VALUE);
        stallLimit = config.keepalive().multipliedBy(2);
    }

    @Override
    public int waiting() {
        return sealing.waiting() + post.waiting();
    }

    @Override
    public long receivingBytes() {
        return sealing.usedBytes() + post.usedBytes();
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        CompletableFuture<Void> admitted = new CompletableFuture<>();
        ServerCall<Q, A> gated = new SimpleForwardingServerCall<>(call) {
            @Override
            public void request(int messages) {
                afterwards(admitted, () -> call.request(messages));
            }
        };
        ServerCall.Listener<Q> listener = next.startCall(gated, headers);
        Upload upload = Upload.CURRENT.get();
        afterwards(upload.start(), () -> decide(call, upload, () -> admitted.complete(null)));
        return listener;
    }

    private void decide(ServerCall<?, ?> call, Upload upload, Runnable admit) {
        String method = call.getMethodDescriptor().getFullMethodName();
        RequestHead head = RequestHead.of(upload.start().join(), method.equals(PROVE));
        boolean carriesProofs = method.equals(PROVE) || method.equals(SUBMIT);
        int limit = carriesProofs ? TransportConfig.MAX_MESSAGE_BYTES : TransportConfig.WINDOW_BYTES;
        if (head.bytes() > limit) {
            refuse(
                    call,
                    Status.RESOURCE_EXHAUSTED,
                    "the request has %d bytes, and the limit is %d".formatted(head.bytes(), limit));
        } else if (head.bytes() <= TransportConfig.WINDOW_BYTES) {
            admit.run();
        } else {
            enqueue(call, upload, head, admit);
        }
    }

    private void enqueue(ServerCall<?, ?> call, Upload upload, RequestHead head, Runnable admit) {
        ReceiveRoom room = Treatment.of(head.kind()).deadline() ? post : sealing;
        Runnable enter = () -> {
            // Behind a proxy, pings do not show that a caller has died while it holds room.
            upload.onStall(
                    stallLimit, () -> refuse(call, Status.UNAVAILABLE, "the caller stopped sending its request"));
            admit.run();
        };
        room.join(head.bytes(), head.priority(), enter)
                .ifPresentOrElse(
                        place -> afterwards(upload.unused(), () -> room.leave(place)),
                        () -> refuse(
                                call,
                                Status.RESOURCE_EXHAUSTED,
                                room.waiting()
                                        + " sealing requests already wait to be sent (daemon.max_waiting_uploads)"));
    }

    private static void refuse(ServerCall<?, ?> call, Status status, String reason) {
        LOG.warn("refused a call: {}", reason);
        call.close(status.withDescription(reason), new Metadata());
    }
}
