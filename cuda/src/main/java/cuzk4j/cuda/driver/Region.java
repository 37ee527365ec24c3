package cuzk4j.cuda.driver;

import java.util.Objects;

/** A borrowed range of card memory. The host cannot read it. */
public record Region(long address, long bytes) {
    /** A kernel sees it as a null pointer. */
    public static final Region NONE = new Region(0, 0);

    public Region slice(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, bytes);
        return new Region(address + offset, length);
    }

    public Region from(long offset) {
        return slice(offset, bytes - offset);
    }

    public Region first(long length) {
        return slice(0, length);
    }
}
