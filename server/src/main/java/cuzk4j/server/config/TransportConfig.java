package cuzk4j.server.config;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the gRPC server.
 *
 * @param allowed the TCP peers that may call; empty admits all
 * @param keepalive how long a peer may be silent before it is pinged, and again before it is given up
 * @param receiveBytes undecoded requests that may be held at once, for sealing and again for PoSt
 * @param maxWaitingUploads sealing calls that may wait for that room; PoSt is never turned away
 */
public record TransportConfig(
        List<Subnet> allowed, @Nullable TlsFiles tls, Duration keepalive, long receiveBytes, int maxWaitingUploads) {
    /** Ids are kept with results and appear in logs. Curio's have under 100 bytes. */
    public static final int MAX_ID_BYTES = 1024;

    /** As in Curio's client. */
    public static final int MAX_MESSAGE_BYTES = 256 << 20;

    /**
     * What a caller may send before the daemon asks for it. It keeps a LAN busy and takes a whole WinningPoSt, yet it
     * is all that a waiting upload costs, and all that each upload can put in a WinningPoSt's way.
     */
    public static final int WINDOW_BYTES = 1 << 20;

    /** Both rooms full, and the line for sealing too. */
    long heldBytes() {
        return 2 * receiveBytes + (long) maxWaitingUploads * WINDOW_BYTES;
    }
}
