package cuzk4j.server.config;

import cuzk4j.protocol.Protocol;
import cuzk4j.protocol.TlsFiles;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the gRPC server.
 *
 * @param allowed the TCP peers that may call; empty admits all
 * @param keepalive how long a peer may be silent before it is pinged, and again before it is given up
 * @param receiveBytes undecoded requests that may be held at once, for sealing and again for WindowPoSt
 * @param maxWaitingUploads sealing calls that may wait for that quota
 * @param shareBytes the default of {@code receiveBytes}; the limits that cannot be configured are fractions of it
 */
public record TransportConfig(
        List<Subnet> allowed,
        @Nullable TlsFiles tls,
        Duration keepalive,
        long receiveBytes,
        int maxWaitingUploads,
        long shareBytes) {
    /** The flow-control window of a waiting upload, and so the memory that it holds. HTTP/2 allows no less. */
    public static final int WAITING_WINDOW_BYTES = 64 << 10;

    /**
     * The flow-control window of an admitted upload, and of a whole connection. It is enough to fill a LAN, and it
     * bounds the bytes that can be in flight ahead of a WinningPoSt.
     */
    public static final int WINDOW_BYTES = 1 << 20;

    /** A small budget shrinks the share, so that the transport never takes more than three sixteenths of it. */
    static long share(long memoryBudget) {
        return Math.min(Protocol.MAX_MESSAGE_BYTES, memoryBudget / 16);
    }

    static int defaultWaitingUploads(long shareBytes) {
        return waitingCalls(shareBytes / 2);
    }

    public int maxWaitingWindowPosts() {
        return waitingCalls(shareBytes / 4);
    }

    public int maxWaitingWinningPosts() {
        return waitingCalls(shareBytes / 16);
    }

    /** Undecoded WinningPoSts that may be held at once. */
    public long winningBytes() {
        return shareBytes / 16;
    }

    /** For the objects that requests of very many small entries turn into. */
    public long entryBytes() {
        return shareBytes / 8;
    }

    /** The memory held when every quota and every wait queue is full. */
    long heldBytes() {
        long waiting = (long) maxWaitingUploads + maxWaitingWindowPosts() + maxWaitingWinningPosts();
        return 2 * receiveBytes + winningBytes() + entryBytes() + waiting * WAITING_WINDOW_BYTES;
    }

    private static int waitingCalls(long bytes) {
        return (int) (bytes / WAITING_WINDOW_BYTES);
    }
}
