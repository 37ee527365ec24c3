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
 * @param maxWaitingUploads sealing calls that may wait for that room
 * @param shareBytes the default of {@code receiveBytes}, which the bounds that have no key are parts of
 */
public record TransportConfig(
        List<Subnet> allowed,
        @Nullable TlsFiles tls,
        Duration keepalive,
        long receiveBytes,
        int maxWaitingUploads,
        long shareBytes) {
    /** What a caller may send before its turn, and so what a waiting upload holds. HTTP/2 allows no less. */
    public static final int WAITING_WINDOW_BYTES = 64 << 10;

    /**
     * What an upload may have on its way once it has its turn, and a connection as a whole. It keeps a LAN busy, yet it
     * is all that uploads can put in a WinningPoSt's way.
     */
    public static final int WINDOW_BYTES = 1 << 20;

    /** A small budget shrinks the share, so that the transport never takes more than three sixteenths of it. */
    static long share(long memoryBudget) {
        return Math.min(Protocol.MAX_MESSAGE_BYTES, memoryBudget / 16);
    }

    static int defaultWaitingUploads(long shareBytes) {
        return places(shareBytes / 2);
    }

    public int maxWaitingWindowPosts() {
        return places(shareBytes / 4);
    }

    public int maxWaitingWinningPosts() {
        return places(shareBytes / 16);
    }

    /** Undecoded WinningPoSts that may be held at once. */
    public long winningBytes() {
        return shareBytes / 16;
    }

    /** For the objects that requests of very many small entries turn into. */
    public long entryBytes() {
        return shareBytes / 8;
    }

    /** Every room and every line full. */
    long heldBytes() {
        long waiting = (long) maxWaitingUploads + maxWaitingWindowPosts() + maxWaitingWinningPosts();
        return 2 * receiveBytes + winningBytes() + entryBytes() + waiting * WAITING_WINDOW_BYTES;
    }

    private static int places(long bytes) {
        return (int) (bytes / WAITING_WINDOW_BYTES);
    }
}
