package cuzk4j.server.upload;

import cuzk4j.server.config.TransportConfig;
import cuzk4j.server.socket.ConnectionLimits;

/**
 * Tells the {@link ConnectionLimits} how much memory one call holds. While the {@link UploadGate}'s limits cover a call
 * that waits for a proof, only what it sends in excess counts here.
 */
final class CallFootprint {
    /** About what Netty and gRPC keep for a stream, with headers of the usual size. */
    private static final int STREAM_BYTES = 4 << 10;

    private static final int USUAL_HEADER_BYTES = 1 << 10;

    private final ConnectionLimits.Connection.Call call;
    private final boolean forProof;
    private final long excessHeaderBytes;
    private long excessDataBytes;
    private long answerBytes;
    private boolean gated;
    private boolean answered;

    CallFootprint(ConnectionLimits.Connection.Call call, boolean forProof, long headerBytes) {
        this.call = call;
        this.forProof = forProof;
        excessHeaderBytes = Math.max(0, headerBytes - USUAL_HEADER_BYTES);
    }

    synchronized void received(boolean nowGated, long excessBytes) {
        gated = nowGated;
        excessDataBytes = excessBytes;
        report();
    }

    synchronized void sent(long bytes) {
        answerBytes += bytes;
        report();
    }

    /** @param blocked whether the peer has stopped reading, so that a refused upload keeps its window's worth too */
    synchronized void answered(boolean blocked) {
        answered = true;
        sent(blocked && answerBytes == 0 ? TransportConfig.WAITING_WINDOW_BYTES : 0);
    }

    void close() {
        call.close();
    }

    private void report() {
        boolean waits = forProof && gated && !answered;
        call.update((waits ? 0 : STREAM_BYTES) + excessHeaderBytes + excessDataBytes + answerBytes, waits);
    }
}
