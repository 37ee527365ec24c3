package cuzk4j.groth16.backend;

/** The work does not fit into the memory that is left. The back end stays usable. */
public final class InsufficientMemoryException extends RuntimeException {
    private final long needed;
    private final long available;

    public InsufficientMemoryException(long needed, long available) {
        this("The back end", needed, available);
    }

    /** Names what ran short, such as a card, as the subject of the message. */
    public InsufficientMemoryException(String subject, long needed, long available) {
        super(subject + " needs " + needed + " bytes of memory (" + Math.ceilDiv(needed, 1 << 20) + " MiB), but only "
                + available + " are available");
        this.needed = needed;
        this.available = available;
    }

    public long needed() {
        return needed;
    }

    public long available() {
        return available;
    }
}
