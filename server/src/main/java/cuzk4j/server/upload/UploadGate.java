package cuzk4j.server.upload;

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
        Upload upload = Upload.CURRENT.get();
        CompletableFuture<Void> admitted = new CompletableFuture<>();
        ServerCall<Q, A> gated = new SimpleForwardingServerCall<>(call) {
            @Override
            public void request(int messages) {
                afterwards(admitted, () -> call.request(messages));
            }

            @Override
            public void close(Status status, Metadata trailers) {
                if (!status.isOk()) {
                    Cause cause = status.getCode() == Status.Code.INVALID_ARGUMENT ? Cause.INPUT : Cause.INTERNAL;
                    account(call, upload, cause, String.valueOf(status.getDescription()));
                }
                call.close(status, trailers);
            }
        };
        ServerCall.Listener<Q> listener = next.startCall(gated, headers);
        if (carriesProofs(call)) {
            arriving.add(upload);
            afterwards(upload.accounted(), () -> arriving.remove(upload));
            afterwards(
                    CompletableFuture.allOf(upload.closed(), upload.unused()),
                    () -> account(
                            call,
                            upload,
                            Cause.CANCELLED,
                            "cancelled: its caller left before the request was received"));
        }
        afterwards(upload.start(), () -> decide(call, upload, () -> admitted.complete(null)));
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

    private void decide(ServerCall<?, ?> call, Upload upload, Runnable read) {
        RequestHead head = head(call, upload);
        boolean carriesProofs = carriesProofs(call);
        int limit = carriesProofs ? Protocol.MAX_MESSAGE_BYTES : TransportConfig.WINDOW_BYTES;
        UploadClass uploadClass = carriesProofs ? uploadClass(head) : sealing;
        if (head.bytes() > limit) {
            String reason = "the request has %d bytes, and the limit is %d".formatted(head.bytes(), limit);
            refuse(call, upload, Status.RESOURCE_EXHAUSTED, Cause.INPUT, reason);
        } else if (uploadClass.equals(winning)) {
            // It takes its place only when it is whole, so that no stalled upload is ever ahead of a WinningPoSt.
            detectStall(call, upload, () -> false);
            afterwards(upload.readAhead(), () -> admit(call, upload, head, uploadClass, read));
        } else {
            admit(call, upload, head, uploadClass, read);
        }
    }

    private void admit(ServerCall<?, ?> call, Upload upload, RequestHead head, UploadClass uploadClass, Runnable read) {
        boolean carriesProofs = carriesProofs(call);
        if ((carriesProofs || isMethod(call, AWAIT)) && !count(upload, uploadClass)) {
            refuse(
                    call,
                    upload,
                    Status.RESOURCE_EXHAUSTED,
                    Cause.OVERLOADED,
                    MAX_OPEN_CALLS + " calls wait for jobs already");
        } else if (carriesProofs || head.bytes() > RequestHead.PEEK_BYTES) {
            enqueue(call, upload, head, uploadClass, read);
        } else {
            upload.admit(head.bytes(), handling(upload, head, queries));
            read.run();
        }
    }

    /** A request that claims to be a PoSt but has the wrong shape or size is queued with less urgent work. */
    private UploadClass uploadClass(RequestHead head) {
        if (head.tooManyFields() || head.kind() == ProofKind.POREP || head.kind() == ProofKind.SNAP) {
            return sealing;
        }
        boolean fitsOneWindow = RequestHead.PREFIX_BYTES + head.bytes() < TransportConfig.WINDOW_BYTES;
        return head.kind() == ProofKind.WINNING_POST && fitsOneWindow ? winning : window;
    }

    /** Counts the call as open, and returns whether it is within the limit. Each class has its own count. */
    private boolean count(Upload upload, UploadClass uploadClass) {
        AtomicInteger open = uploadClass.open();
        boolean within = open.incrementAndGet() <= MAX_OPEN_CALLS;
        afterwards(upload.closed(), open::decrementAndGet);
        return within;
    }

    private void enqueue(
            ServerCall<?, ?> call, Upload upload, RequestHead head, UploadClass uploadClass, Runnable read) {
        ByteQuota quota = uploadClass.quota();
        Runnable onGranted = () -> {
            upload.admit(head.bytes(), handling(upload, head, uploadClass.threads()));
            detectStall(call, upload, () -> quota.waiting() > 0);
            read.run();
        };
        // Even the smallest call holds a stream and a place in a thread's queue.
        long bytes = Math.max(head.bytes(), TransportConfig.WAITING_WINDOW_BYTES);
        quota.reserve(bytes, head.tooManyFields() ? Priority.LOW : head.priority(), onGranted)
                .ifPresentOrElse(
                        reservation -> afterwards(upload.unused(), () -> quota.release(reservation)),
                        () -> refuse(
                                call,
                                upload,
                                Status.RESOURCE_EXHAUSTED,
                                Cause.OVERLOADED,
                                quota.waiting() + " " + uploadClass.callers() + " already wait to be sent"));
    }

    /** Behind a proxy, pings do not show that a caller has died in the middle of its request. */
    private void detectStall(ServerCall<?, ?> call, Upload upload, BooleanSupplier othersWait) {
        upload.detectStall(
                keepalive, othersWait, reason -> refuse(call, upload, Status.UNAVAILABLE, Cause.OVERLOADED, reason));
    }

    /** Parsing adds little to a real request, but up to 64 times the size of one with tiny entries, which reserves that first. */
    private Upload.Handling handling(Upload upload, RequestHead head, ExecutorService threads) {
        return new Upload.Handling(threads, fields -> {
            CompletableFuture<Void> mayParse = new CompletableFuture<>();
            long growth = (long) fields * FIELD_BYTES;
            if (growth <= Math.max(head.bytes(), TransportConfig.WAITING_WINDOW_BYTES) / 4) {
                mayParse.complete(null);
            } else {
                ByteQuota.Reservation reservation = parseQuota
                        .reserve(growth, head.priority(), () -> mayParse.complete(null))
                        .orElseThrow();
                afterwards(upload.unused(), () -> parseQuota.release(reservation));
            }
            return mayParse;
        });
    }

    private void refuse(ServerCall<?, ?> call, Upload upload, Status status, Cause cause, String reason) {
        if (!carriesProofs(call)) {
            LOG.warn("refused a call: {}", reason);
        }
        account(call, upload, cause, reason);
        call.close(status.withDescription(reason), Causes.trailers(cause));
    }

    private void account(ServerCall<?, ?> call, Upload upload, Cause cause, String reason) {
        if (carriesProofs(call)
                && upload.accounted().complete(null)
                && upload.start().isDone()) {
            RequestHead head = head(call, upload);
            refusals.add(head.requestId(), head.kind(), new Failure(cause, reason));
        }
    }

    /** Whether the calls with this HTTP path count against the gate's limits until they are answered. */
    static boolean waitsForProof(String path) {
        return path.equals("/" + PROVE) || path.equals("/" + SUBMIT) || path.equals("/" + AWAIT);
    }

    private static RequestHead head(ServerCall<?, ?> call, Upload upload) {
        return RequestHead.of(upload.start().join(), isMethod(call, PROVE));
    }

    private static boolean carriesProofs(ServerCall<?, ?> call) {
        return isMethod(call, PROVE) || isMethod(call, SUBMIT);
    }

    private static boolean isMethod(ServerCall<?, ?> call, String name) {
        return call.getMethodDescriptor().getFullMethodName().equals(name);
    }
}
