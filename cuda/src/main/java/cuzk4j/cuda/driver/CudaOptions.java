package cuzk4j.cuda.driver;

/**
 * How much of a card's memory a back end may take.
 *
 * @param capBytes the most that it holds, its context included; 0 for no limit
 * @param headroomBytes what it leaves free for other processes
 */
public record CudaOptions(long capBytes, long headroomBytes) {
    public static final CudaOptions DEFAULT = new CudaOptions(0, 2L << 30);

    /** The most that may be allocated on a card of this size, beside the context. */
    public long limit(long totalBytes, long contextBytes) {
        return (capBytes == 0 ? totalBytes : Math.min(capBytes, totalBytes)) - contextBytes;
    }
}
