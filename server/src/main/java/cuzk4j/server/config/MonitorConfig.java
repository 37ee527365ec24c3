package cuzk4j.server.config;

import cuzk4j.protocol.Address;
import cuzk4j.protocol.Protocol;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the daemon shows and records. Null turns a feature off.
 *
 * @param failedRequests the directory in which failed requests are saved
 * @param failedRequestsBytes how much that directory may hold
 */
public record MonitorConfig(
        Address.@Nullable Tcp statusListen,
        boolean timeline,
        @Nullable Path traceFile,
        @Nullable Path failedRequests,
        long failedRequestsBytes) {
    /** Memory for the requests of running jobs, which are kept in case they fail and must be saved. */
    public int keptRequestBytes() {
        return failedRequests == null ? 0 : Protocol.MAX_MESSAGE_BYTES;
    }
}
