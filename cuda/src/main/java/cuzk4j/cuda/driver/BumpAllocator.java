package cuzk4j.cuda.driver;

import java.util.function.Consumer;

/** Allocates aligned buffers from the front of a region, and never frees one. */
public final class BumpAllocator {
    public static final int ALIGNMENT = 256;

    private final Region whole;
    private long used;

    public BumpAllocator(Region whole) {
        this.whole = whole;
    }

    /** Runs a layout on an endless region, and returns the bytes that it took. So one piece of code sizes and allocates. */
    public static long measure(Consumer<BumpAllocator> layout) {
        BumpAllocator allocator = new BumpAllocator(new Region(0, Long.MAX_VALUE));
        layout.accept(allocator);
        return allocator.used;
    }

    public static long aligned(long bytes) {
        return Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    }

    public Region take(long bytes) {
        Region taken = whole.slice(used, bytes);
        used = Math.min(used + aligned(bytes), whole.bytes());
        return taken;
    }

    /** What has not been taken. */
    public Region rest() {
        return whole.from(used);
    }
}
