package cuzk4j.server.upload;

import static cuzk4j.server.log.Futures.afterwards;
import static java.util.Objects.requireNonNull;

import cuzk4j.server.config.TransportConfig;
import io.grpc.Context;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The request bytes of one call, from the first HTTP/2 frame until their last reader is done. gRPC shows only whole messages. */
public final class Upload {
    /** The upload of the call that the current thread serves. */
    public static final Context.Key<Upload> CURRENT = Context.key("upload");

    private record Handling(Executor threads, IntFunction<CompletableFuture<Void>> reserveForFields) {}

    private final Channel channel;
    private final CallFootprint footprint;
    private final Runnable widenWindow;
    private final LongFunction<StallDetector.Count> counter;
    private final CompletableFuture<ByteBuffer> start = new CompletableFuture<>();
    private final CompletableFuture<Void> sent = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final CompletableFuture<Void> leftTransport = new CompletableFuture<>();
    private final CompletableFuture<Void> unused = new CompletableFuture<>();
    private final AtomicInteger users = new AtomicInteger();
    private final CompletableFuture<Void> accounted = new CompletableFuture<>();
    private volatile @Nullable Handling handling;

    // Only the connection's event loop touches these.
    private final ByteBuffer peek = ByteBuffer.allocate(RequestHead.PEEK_BYTES);
    private long received;
    private boolean whole;
    private boolean readingAhead;
    private @Nullable Future<?> nextCheck;

    /**
     * The functions are run on the event loop.
     *
     * @param widenWindow lets the caller send at full speed
     * @param counter adds the connection's figures to the upload's bytes
     */
    Upload(Channel channel, CallFootprint footprint, Runnable widenWindow, LongFunction<StallDetector.Count> counter) {
        this.channel = channel;
        this.footprint = footprint;
        this.counter = counter;
        this.widenWindow = widenWindow;
        usedUntil(leftTransport);
    }

    /** The connection that it comes on. */
    public Channel channel() {
        return channel;
    }

    CallFootprint footprint() {
        return footprint;
    }

    /**
     * Has a whole request handled, on the threads of its kind, once there is memory to parse it.
     *
     * @param countFields of the message
     * @return completes when the handler has run, or fails with what either function threw
     */
    public CompletableFuture<Void> handle(Supplier<Integer> countFields, Runnable handler) {
        Handling howToHandle = requireNonNull(handling);
        Executor threads = Context.current().fixedContextExecutor(howToHandle.threads());
        CompletableFuture<Void> mayBegin = new CompletableFuture<>();
        CompletableFuture<Void> handled = mayBegin.thenApplyAsync(_ -> countFields.get(), threads)
                .thenCompose(howToHandle.reserveForFields()::apply)
                .thenRunAsync(handler, threads);
        usedUntil(handled);
        leftTransport.complete(null);
        mayBegin.complete(null);
        return handled;
    }

    /** Says that the engine has the request, and accounts for it. Its bytes count against their quota until {@code end}. */
    public void submitted(CompletableFuture<?> end) {
        accounted.complete(null);
        usedUntil(end);
    }

    /** Completed by {@link #submitted}, or by whoever reports that the request never will be. */
    CompletableFuture<Void> accounted() {
        return accounted;
    }

    private void usedUntil(CompletableFuture<?> end) {
        users.incrementAndGet();
        afterwards(end, () -> {
            if (users.decrementAndGet() == 0) {
                unused.complete(null);
            }
        });
    }

    /** Looks at a DATA frame, and leaves it unread. */
    void onData(ByteBuf data, boolean last) {
        received += data.readableBytes();
        if (!start.isDone()) {
            int count = Math.min(peek.remaining(), data.readableBytes());
            data.getBytes(data.readerIndex(), peek.array(), peek.position(), count);
            peek.position(peek.position() + count);
        }
        long expected = RequestHead.PREFIX_BYTES + RequestHead.length(peek);
        // A call that does not end with its one message is never handled.
        whole = last && received <= expected;
        if (last || received >= expected || !peek.hasRemaining()) {
            start.complete(peek.duplicate().flip());
        }
        if (last) {
            sent.complete(null);
        }
        recount();
    }

    /** Reports what no quota covers: all that is read ahead, or what exceeds the one message. Only for the event loop. */
    void recount() {
        long beyondMessage = Math.max(0, received - RequestHead.PREFIX_BYTES - RequestHead.length(peek));
        footprint.received(start.isDone() && !readingAhead, readingAhead ? received : beyondMessage);
    }

    /** Lets a request that fits one window arrive before it is admitted, and completes when the caller has sent all. */
    CompletableFuture<Void> readAhead() {
        channel.eventLoop().execute(() -> {
            readingAhead = true;
            recount();
            widenWindow.run();
        });
        return sent;
    }

    void onClosed() {
        closed.complete(null);
        leftTransport.complete(null);
        if (nextCheck != null) {
            nextCheck.cancel(false);
        }
    }

    /** The first bytes of the call, once there are enough for a {@link RequestHead} or no more will come. */
    CompletableFuture<ByteBuffer> start() {
        return start;
    }

    CompletableFuture<Void> closed() {
        return closed;
    }

    /** Completes when the request's bytes are garbage. */
    CompletableFuture<Void> unused() {
        return unused;
    }

    boolean isAdmitted() {
        return handling != null;
    }

    /** @param reserveForFields completes when a message of so many fields may be parsed */
    void admit(Executor threads, IntFunction<CompletableFuture<Void>> reserveForFields) {
        handling = new Handling(threads, reserveForFields);
        channel.eventLoop().execute(() -> {
            if (readingAhead) {
                readingAhead = false;
                recount();
            } else if (RequestHead.length(peek) > TransportConfig.WAITING_WINDOW_BYTES) {
                widenWindow.run();
            }
        });
    }

    /** Gives the reason to {@code abort} if the rest of the request stalls; see {@link StallDetector}. */
    void detectStall(Duration keepalive, BooleanSupplier othersWait, Consumer<String> abort) {
        channel.eventLoop()
                .execute(() -> sample(
                        new StallDetector(keepalive, RequestHead.length(peek), counter.apply(received)),
                        othersWait,
                        abort));
    }

    private void sample(StallDetector detector, BooleanSupplier othersWait, Consumer<String> abort) {
        Runnable check = () -> {
            if (!whole) {
                detector.endPeriod(counter.apply(received), othersWait.getAsBoolean())
                        .ifPresentOrElse(abort, () -> sample(detector, othersWait, abort));
            }
        };
        if (!whole && !closed.isDone()) {
            nextCheck = channel.eventLoop().schedule(check, detector.period().toNanos(), TimeUnit.NANOSECONDS);
        }
    }
}
