package cuzk4j.engine.model;

import java.util.concurrent.CompletableFuture;

/**
 * One caller's interest in a job. Its futures never complete exceptionally, and what is chained to them must be quick.
 *
 * @param jobId the request id, unless that was empty or already named other content
 * @param queuePosition how many unfinished jobs were ahead when the ticket was made
 * @param released completes when the engine no longer reads the request's buffers. Until then they count against the
 *     caller's own bound on received bytes. If decoding fails, the result completes first.
 * @param leave what {@link #close} does
 */
public record Ticket(
        String jobId,
        int queuePosition,
        CompletableFuture<Void> released,
        CompletableFuture<JobResult> result,
        Runnable leave)
        implements AutoCloseable {
    /** The longest request id in UTF-8. No job id is longer. */
    public static final int MAX_ID_BYTES = 1024;

    /** Says that the caller no longer waits, so the result may never complete. Closing twice, or late, is harmless. */
    @Override
    public void close() {
        leave.run();
    }
}
