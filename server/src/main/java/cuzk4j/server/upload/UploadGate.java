package cuzk4j.server.upload;

import static com.google.common.base.Verify.verify;
import static cuzk4j.server.log.Futures.afterwards;

import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Priority;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.protocol.Protocol;
import cuzk4j.server.config.TransportConfig;
import cuzk4j.server.wire.Causes;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a call's request is read, and on which threads it is handled. Until then HTTP/2's flow control stops
 * that call alone, and the others on its connection go on. Sealing, WindowPoSt and WinningPoSt have a quota and threads
 * each, so none waits for another. Short calls that carry no proof need no quota.
 */
public final class UploadGate implements ServerInterceptor, UploadStats, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(UploadGate.class);
    private static final String PROVE = ProvingEngineGrpc.getProveMethod().getFullMethodName();
    private static final String SUBMIT =
            ProvingEngineGrpc.getSubmitProofMethod().getFullMethodName();
    private static final String AWAIT = ProvingEngineGrpc.getAwaitProofMethod().getFullMethodName();

    /** Calls that wait for a job. The queue's bound does not cover them, since any number can join one job. */
    private static final int MAX_OPEN_CALLS = 8192;

    /** What a parsed field takes, at most, beside its bytes. */
    private static final int FIELD_BYTES = 128;

    /** @param callers what waits in its queue, in the words of a refusal */
    private record UploadClass(ByteQuota quota, ExecutorService threads, String callers, AtomicInteger open) {
        UploadClass(ByteQuota quota, ExecutorService threads, String callers) {
            this(quota, threads, callers, new AtomicInteger());
        }
    }

    /** Hears of each request for a proof that ends before it is submitted to the engine. */
    public interface Refusals {
        void add(String requestId, ProofKind kind, Failure failure);
    }

    private final UploadClass sealing;
    private final UploadClass window;
    private final UploadClass winning;
    private final ExecutorService queries = CallThreads.pool("query", 4);
    private final ByteQuota parseQuota;
    private final Duration keepalive;
    private final Set<Upload> arriving = ConcurrentHashMap.newKeySet();
    private volatile Refusals refusals = (_, _, _) -> {};

    public UploadGate(TransportConfig config) {
        sealing = new UploadClass(
                new ByteQuota(config.receiveBytes(), config.maxWaitingUploads()),
                CallThreads.pool("sealing", 3),
                "sealing requests (daemon.max_waiting_uploads)");
        window = new UploadClass(
                new ByteQuota(config.receiveBytes(), config.maxWaitingWindowPosts()),
                CallThreads.pool("window", 3),
                "WindowPoSts");
        winning = new UploadClass(
                new ByteQuota(config.winningBytes(), config.maxWaitingWinningPosts()),
                CallThreads.pool("winning", 2),
                "WinningPoSts");
        parseQuota = new ByteQuota(config.entryBytes(), Integer.MAX_VALUE);
        keepalive = config.keepalive();
    }

    @Override
    public int waiting() {
        return classes().stream()
                .mapToInt(uploadClass -> uploadClass.quota().waiting())
                .sum();
    }

    @Override
    public long receivingBytes() {
        return classes().stream()
                .mapToLong(uploadClass -> uploadClass.quota().usedBytes())
                .sum();
    }

    @Override
    public CompletableFuture<Void> arrived() {
        return CompletableFuture.allOf(arriving.stream().map(Upload::accounted).toArray(CompletableFuture<?>[]::new));
    }

    public void reportTo(Refusals listener) {
        refusals = listener;
    }

    /** Whether a PoSt is arriving, or its caller waits for the answer. */
    public boolean hasOpenPost() {
        return window.open().get() + winning.open().get() > 0;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        GatedCall<Q, A> gated = new GatedCall<>(call, Upload.CURRENT.get());
        ServerCall.Listener<Q> listener = next.startCall(gated, headers);
        gated.begin();
        return listener;
    }

    @Override
    public void close() {
        classes().forEach(uploadClass -> uploadClass.threads().shutdownNow());
        queries.shutdownNow();
    }

    private List<UploadClass> classes() {
        return List.of(sealing, window, winning);
    }

    /** Whether the calls with this HTTP path count against the gate's limits until they are answered. */
    static boolean waitsForProof(String path) {
        return path.equals("/" + PROVE) || path.equals("/" + SUBMIT) || path.equals("/" + AWAIT);
    }

    /** A request that claims to be a PoSt but has the wrong shape or size is queued with less urgent work. */
    private UploadClass classOf(RequestHead head) {
        if (head.tooManyFields() || head.kind() == ProofKind.POREP || head.kind() == ProofKind.SNAP) {
            return sealing;
        }
        boolean fitsOneWindow = RequestHead.PREFIX_BYTES + head.bytes() < TransportConfig.WINDOW_BYTES;
        return head.kind() == ProofKind.WINNING_POST && fitsOneWindow ? winning : window;
    }

    /** One call, which asks gRPC for its request only once it is admitted. */
    private final class GatedCall<Q, A> extends SimpleForwardingServerCall<Q, A> {
        private final Upload upload;
        private final String method;
        private final boolean carriesProofs;
        private final CompletableFuture<Void> admitted = new CompletableFuture<>();

        GatedCall(ServerCall<Q, A> call, Upload upload) {
            super(call);
            this.upload = upload;
            method = call.getMethodDescriptor().getFullMethodName();
            carriesProofs = method.equals(PROVE) || method.equals(SUBMIT);
        }

        @Override
        public void request(int messages) {
            afterwards(admitted, () -> delegate().request(messages));
        }

        @Override
        public void close(Status status, Metadata trailers) {
            if (!status.isOk()) {
                Cause cause = status.getCode() == Status.Code.INVALID_ARGUMENT ? Cause.INPUT : Cause.INTERNAL;
                account(cause, String.valueOf(status.getDescription()));
            }
            delegate().close(status, trailers);
        }

        void begin() {
            if (carriesProofs) {
                arriving.add(upload);
                afterwards(upload.accounted(), () -> arriving.remove(upload));
                afterwards(
                        CompletableFuture.allOf(upload.closed(), upload.unused()),
                        () -> account(Cause.CANCELLED, "cancelled: its caller left before the request was received"));
            }
            afterwards(upload.start(), () -> decide(head()));
        }

        private RequestHead head() {
            return RequestHead.of(upload.start().join(), method.equals(PROVE));
        }

        private void decide(RequestHead head) {
            int limit = carriesProofs ? Protocol.MAX_MESSAGE_BYTES : TransportConfig.WINDOW_BYTES;
            UploadClass uploadClass = carriesProofs ? classOf(head) : sealing;
            if (head.bytes() > limit) {
                String reason = "the request has %d bytes, and the limit is %d".formatted(head.bytes(), limit);
                refuse(Status.RESOURCE_EXHAUSTED, Cause.INPUT, reason);
            } else if (uploadClass.equals(winning)) {
                // It takes its place only when it is whole, so that no stalled upload is ever ahead of a WinningPoSt.
                detectStall(() -> false);
                afterwards(upload.readAhead(), () -> admit(head, uploadClass));
            } else {
                admit(head, uploadClass);
            }
        }

        private void admit(RequestHead head, UploadClass uploadClass) {
            if ((carriesProofs || method.equals(AWAIT)) && !count(uploadClass.open())) {
                refuse(Status.RESOURCE_EXHAUSTED, Cause.OVERLOADED, MAX_OPEN_CALLS + " calls wait for jobs already");
            } else if (carriesProofs || head.bytes() > RequestHead.PEEK_BYTES) {
                enqueue(head, uploadClass);
            } else {
                upload.admit(queries, fields -> reserveToParse(head, fields));
                admitted.complete(null);
            }
        }

        /** Counts the call as open, and returns whether it is within the limit. Each class has its own count. */
        private boolean count(AtomicInteger open) {
            boolean within = open.incrementAndGet() <= MAX_OPEN_CALLS;
            afterwards(upload.closed(), open::decrementAndGet);
            return within;
        }

        private void enqueue(RequestHead head, UploadClass uploadClass) {
            ByteQuota quota = uploadClass.quota();
            Runnable onGranted = () -> {
                upload.admit(uploadClass.threads(), fields -> reserveToParse(head, fields));
                detectStall(() -> quota.waiting() > 0);
                admitted.complete(null);
            };
            // Even the smallest call holds a stream and a place in a thread's queue.
            long bytes = Math.max(head.bytes(), TransportConfig.WAITING_WINDOW_BYTES);
            if (!reserve(quota, bytes, head.tooManyFields() ? Priority.LOW : head.priority(), onGranted)) {
                String reason = quota.waiting() + " " + uploadClass.callers() + " already wait to be sent";
                refuse(Status.RESOURCE_EXHAUSTED, Cause.OVERLOADED, reason);
            }
        }

        /** Parsing adds little to a real request, but up to 64 times the size of one with tiny entries, which reserves that first. */
        private CompletableFuture<Void> reserveToParse(RequestHead head, int fields) {
            CompletableFuture<Void> mayParse = new CompletableFuture<>();
            long growth = (long) fields * FIELD_BYTES;
            if (growth <= Math.max(head.bytes(), TransportConfig.WAITING_WINDOW_BYTES) / 4) {
                mayParse.complete(null);
            } else {
                verify(reserve(parseQuota, growth, head.priority(), () -> mayParse.complete(null)));
            }
            return mayParse;
        }

        /** Holds the bytes until the request is garbage. Returns false if the quota's queue is full. */
        private boolean reserve(ByteQuota quota, long bytes, Priority priority, Runnable onGranted) {
            Optional<ByteQuota.Reservation> reserved = quota.reserve(bytes, priority, onGranted);
            reserved.ifPresent(reservation -> afterwards(upload.unused(), () -> quota.release(reservation)));
            return reserved.isPresent();
        }

        /** Behind a proxy, pings do not show that a caller has died in the middle of its request. */
        private void detectStall(BooleanSupplier othersWait) {
            upload.detectStall(keepalive, othersWait, reason -> refuse(Status.UNAVAILABLE, Cause.OVERLOADED, reason));
        }

        private void refuse(Status status, Cause cause, String reason) {
            if (!carriesProofs) {
                LOG.warn("refused a call: {}", reason);
            }
            account(cause, reason);
            delegate().close(status.withDescription(reason), Causes.trailers(cause));
        }

        private void account(Cause cause, String reason) {
            if (carriesProofs
                    && upload.accounted().complete(null)
                    && upload.start().isDone()) {
                RequestHead head = head();
                refusals.add(head.requestId(), head.kind(), new Failure(cause, reason));
            }
        }
    }
}
