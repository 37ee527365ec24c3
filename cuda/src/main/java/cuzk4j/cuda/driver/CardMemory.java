package cuzk4j.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.groth16.backend.InsufficientMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** Owns all that one back end allocates on its card, and keeps that within the cap and clear of the headroom. */
public final class CardMemory implements AutoCloseable {
    /** The driver hands out whole pages of this size. */
    public static final long PAGE = 2 << 20;

    private final String name;
    private final long limit;
    private final long headroom;
    private final Map<Long, Long> allocations = new HashMap<>();
    private volatile long reserved;

    public CardMemory(Card card, CudaOptions options) {
        name = "Card " + card.device().ordinal() + " (" + card.device().name() + ")";
        limit = options.capBytes() == 0 ? Long.MAX_VALUE : options.capBytes() - card.contextBytes();
        headroom = options.headroomBytes();
    }

    public String name() {
        return name;
    }

    public long reserved() {
        return reserved;
    }

    /** What no process holds now. */
    public long free() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment sizes = arena.allocate(JAVA_LONG, 2);
            Driver.call("cuMemGetInfo_v2", sizes.address(), sizes.address() + Long.BYTES);
            return sizes.get(JAVA_LONG, 0);
        }
    }

    /** What we may still take. It is negative once other processes use part of the headroom. */
    public long available() {
        return Math.min(limit - reserved, free() - headroom);
    }

    public static long rounded(long bytes) {
        return Math.ceilDiv(bytes, PAGE) * PAGE;
    }

    public Region allocate(long bytes) {
        if (bytes == 0) {
            return Region.NONE;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            int status = Driver.status("cuMemAlloc_v2", result.address(), bytes);
            if (status == Driver.OUT_OF_MEMORY) {
                throw new InsufficientMemoryException(name, bytes, free());
            }
            Driver.check("cuMemAlloc", status);
            long address = result.get(JAVA_LONG, 0);
            allocations.put(address, rounded(bytes));
            reserved = reserved() + rounded(bytes);
            return new Region(address, bytes);
        }
    }

    /** No queued work may still use the region. Releasing it again, or releasing {@link Region#NONE}, does nothing. */
    public void release(Region region) {
        Long bytes = allocations.remove(region.address());
        if (bytes != null) {
            Driver.status("cuMemFree_v2", region.address());
            reserved = reserved() - bytes;
        }
    }

    @Override
    public void close() {
        Map.copyOf(allocations).forEach((address, bytes) -> release(new Region(address, bytes)));
    }
}
