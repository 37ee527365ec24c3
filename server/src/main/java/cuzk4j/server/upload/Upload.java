package cuzk4j.server.upload;

import static cuzk4j.server.log.Futures.afterwards;

import io.grpc.Context;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The request of one call as it arrives, which gRPC shows only when it is whole. */
public final class Upload {
    /** The upload of the call that the current thread serves. */
    public static final Context.Key<Upload> CURRENT = Context.key("upload");

    private final ScheduledExecutorService eventLoop;
    private final CompletableFuture<ByteBuffer> start = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile CompletableFuture<?> inUse = CompletableFuture.completedFuture(null);
    private final CompletableFuture<Void> unused = new CompletableFuture<>();

    // Only the connection's event loop touches these.
    private final ByteBuffer peek = ByteBuffer.allocate(RequestHead.PEEK_BYTES);
    private long received;
    private boolean whole;

    Upload(ScheduledExecutorService eventLoop) {
        this.eventLoop = eventLoop;
    }

    /** Looks at a DATA frame, and leaves it unread. */
    void onData(ByteBuf data, boolean last) {
        received += data.readableBytes();
        if (!start.isDone()) {
            int count = Math.min(peek.remaining(), data.readableBytes());
            data.getBytes(data.readerIndex(), peek.array(), peek.position(), count);
            peek.position(peek.position() + count);
        }
        whole = last
                || (received >= RequestHead.PREFIX_BYTES
                        && received >= RequestHead.PREFIX_BYTES + RequestHead.length(peek));
        if (whole || !peek.hasRemaining()) {
            start.complete(peek.duplicate().flip());
        }
    }

    void onClosed() {
        closed.complete(null);
        afterwards(inUse, () -> unused.complete(null));
    }

    /** The first bytes of the call, once there are enough for a {@link RequestHead} or no more will come. */
    CompletableFuture<ByteBuffer> start() {
        return start;
    }

    /** Completes when the request's bytes are garbage: at the end of the call, unless {@link #usedUntil} says when. */
    CompletableFuture<Void> unused() {
        return unused;
    }

    public void usedUntil(CompletableFuture<?> end) {
        inUse = end;
        afterwards(end, () -> unused.complete(null));
    }

    /** Runs the action if a whole period passes with no byte of an unfinished request. */
    void onStall(Duration period, Runnable action) {
        eventLoop.execute(() -> watch(period, action));
    }

    private void watch(Duration period, Runnable action) {
        long before = received;
        Runnable check = () -> {
            if (received > before) {
                watch(period, action);
            } else if (!whole) {
                action.run();
            }
        };
        if (!whole) {
            Future<?> timer = eventLoop.schedule(check, period.toNanos(), TimeUnit.NANOSECONDS);
            afterwards(closed, () -> timer.cancel(false));
        }
    }
}
