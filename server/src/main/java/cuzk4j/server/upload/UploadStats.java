package cuzk4j.server.upload;

import java.util.concurrent.CompletableFuture;

/** The requests that have not reached the engine's queue yet. */
public interface UploadStats {
    /** Calls that wait for their turn to send. */
    int waiting();

    /** The size of the requests that are being received or decoded. */
    long receivingBytes();

    /** Completes when every request for a proof that has begun to arrive is in the engine, or has ended. */
    CompletableFuture<Void> arrived();
}
