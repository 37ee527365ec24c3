package cuzk4j.groth16.backend;

/** The work does not fit into the memory that is left. The back end stays usable. */
public final class InsufficientMemoryException extends RuntimeException {
    private final long needed;
    private final long available;
    private final boolean isTransient;
    private boolean fitsAlone;

    /** For a driver that found the card full, and does not say how much it wanted. */
    public InsufficientMemoryException(String message) {
        super(message);
        needed = 1;
        available = 0;
        isTransient = true;
    }

    /** Names what ran short, such as a card, as the subject of the message. */
    public InsufficientMemoryException(String subject, long needed, long available) {
        this(subject, needed, available, false);
    }

    public InsufficientMemoryException(String subject, long needed, long available, boolean isTransient) {
        super(subject + " needs " + needed + " bytes of memory (" + Math.ceilDiv(needed, 1 << 20) + " MiB), but only "
                + available + " are available" + (isTransient ? " while other processes hold the rest" : ""));
        this.needed = needed;
        this.available = available;
        this.isTransient = isTransient;
    }

    /** The bytes that are missing. */
    public long shortfall() {
        return needed - available;
    }

    /** Whether the work would fit if other processes gave the card's memory back, so that it is worth waiting. */
    public boolean isTransient() {
        return isTransient;
    }

    /** Notes that the work would fit now if the other keys of the bulk lane were evicted. */
    public InsufficientMemoryException besideOtherKeys() {
        fitsAlone = true;
        return this;
    }

    /** See {@link #besideOtherKeys}. */
    public boolean fitsAlone() {
        return fitsAlone;
    }
}
