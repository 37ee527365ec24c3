package cuzk4j.server.upload;

/** The requests that have not reached the engine's queue yet. */
public interface UploadStats {
    /** Calls that wait for their turn to send. */
    int waiting();

    /** The size of the requests that are being received or decoded. */
    long receivingBytes();
}
