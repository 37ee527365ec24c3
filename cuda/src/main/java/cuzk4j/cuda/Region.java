package cuzk4j.cuda;

import java.util.Objects;

/** A borrowed range of card memory. The host cannot read it. */
record Region(long address, long bytes) {
    /** A kernel sees it as a null pointer. */
    static final Region NONE = new Region(0, 0);

    Region slice(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, bytes);
        return new Region(address + offset, length);
    }

    Region from(long offset) {
        return slice(offset, bytes - offset);
    }

    Region first(long length) {
        return slice(0, length);
    }
}
