package cuzk4j.cuda.driver;

/** A point in a stream. Waiting for it sleeps, and leaves the core to the witnesses. */
public final class CudaEvent implements AutoCloseable {
    private static final int BLOCKING_SYNC = 1;
    private static final int NOT_READY = 600;

    private final long handle = Driver.result("cuEventCreate", BLOCKING_SYNC);

    long handle() {
        return handle;
    }

    public void await() {
        Driver.call("cuEventSynchronize", handle);
    }

    /** Whether the card has yet to reach it. Nothing is pending in a context that is lost. */
    public boolean isPending() {
        return Driver.status("cuEventQuery", handle) == NOT_READY;
    }

    /** By the card's clock. Both events must have passed. */
    public long nanosSince(CudaEvent start) {
        float millis = Float.intBitsToFloat((int) Driver.result("cuEventElapsedTime", start.handle, handle));
        return (long) (millis * 1e6);
    }

    @Override
    public void close() {
        Driver.status("cuEventDestroy_v2", handle);
    }
}
