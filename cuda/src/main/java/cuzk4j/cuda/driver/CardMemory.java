package cuzk4j.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.groth16.backend.InsufficientMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Owns all that one back end holds on its card, and knows how much more the cap and the headroom allow. Mapping tens of
 * gigabytes takes longer than a step may, so {@link Extent}s change on a thread of its own.
 */
public final class CardMemory implements AutoCloseable {
    /** Extents grow and shrink by pages of this size. */
    public static final long PAGE = 32 << 20;

    private final Card card;
    private final String name;
    private final long limit;
    private final long headroom;
    private final Pages pages;
    private final Map<Long, Long> allocations = new ConcurrentHashMap<>();
    private final Set<Extent> extents = ConcurrentHashMap.newKeySet();
    private final ExecutorService pager = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("card-memory").factory());
    private volatile long spare;
    private volatile long spareWanted;

    /**
     * How much the back end may hold in all, within its cap.
     *
     * @param besideHeadroom what it holds, and what is free beyond the headroom. Other processes are meant to use the
     *     headroom, so this does not fall when they do.
     * @param withHeadroom what it holds, and all that is free
     * @param alone if no other process used the card
     */
    public record Room(long besideHeadroom, long withHeadroom, long alone) {}

    public CardMemory(Card card, CudaOptions options) {
        this.card = card;
        name = "Card " + card.device().ordinal() + " (" + card.device().name() + ")";
        limit = options.limit(card.device().totalBytes(), card.contextBytes());
        headroom = options.headroomBytes();
        pages = new Pages(card.device().ordinal());
    }

    public String name() {
        return name;
    }

    /** What the back end holds, once the changes under way are made. */
    public long reserved() {
        return allocated()
                + Math.min(spare, spareWanted)
                + extents.stream()
                        .mapToLong(extent -> rounded(extent.region().bytes()))
                        .sum();
    }

    /** What no process holds now. */
    public long free() {
        return pages.census().freeBytes();
    }

    public Room room() {
        Pages.Census now = pages.census();
        long held = now.heldBytes() + allocated();
        return new Room(
                Math.min(limit, held + Math.max(0, now.freeBytes() - headroom)),
                Math.min(limit, held + now.freeBytes()),
                limit);
    }

    /** What may still be taken beside the headroom. */
    public long available() {
        return room().besideHeadroom() - reserved();
    }

    public static long rounded(long bytes) {
        return Math.ceilDiv(bytes, PAGE) * PAGE;
    }

    /** An empty extent that can grow to this size. */
    public Extent extent(long mostBytes) {
        Extent extent = new Extent(this, pages, mostBytes);
        extents.add(extent);
        return extent;
    }

    /** After the changes under way, holds this much for extents to come, as far as it can, and frees the rest. */
    public CompletableFuture<Void> keepSpare(long bytes) {
        spareWanted = rounded(bytes);
        return later(() -> spare = pages.keep(Math.ceilDiv(bytes, PAGE)) * PAGE);
    }

    /** Memory of a fixed size, taken at once. */
    public Region allocate(long bytes) {
        if (bytes == 0) {
            return Region.NONE;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            int status = Driver.status("cuMemAlloc_v2", result.address(), bytes);
            if (status == Driver.OUT_OF_MEMORY) {
                throw new InsufficientMemoryException(name, bytes, free(), bytes <= limit - reserved());
            }
            Driver.check("cuMemAlloc", status);
            allocations.put(result.get(JAVA_LONG, 0), bytes);
            return new Region(result.get(JAVA_LONG, 0), bytes);
        }
    }

    /** No queued work may still use the region. Releasing it again, or releasing {@link Region#NONE}, does nothing. */
    public void release(Region region) {
        if (allocations.remove(region.address()) != null) {
            Driver.status("cuMemFree_v2", region.address());
        }
    }

    @Override
    public void close() {
        if (!pager.isShutdown()) {
            allocations.forEach((address, bytes) -> release(new Region(address, bytes)));
            extents.forEach(Extent::close);
            eventually(() -> spare = pages.keep(0));
            pager.close();
        }
    }

    CompletableFuture<Void> later(Runnable change) {
        return CompletableFuture.runAsync(() -> entered(change), pager);
    }

    /** For giving memory back, which cannot fail. */
    void eventually(Runnable change) {
        pager.execute(() -> entered(change));
    }

    void forget(Extent extent) {
        extents.remove(extent);
    }

    private void entered(Runnable change) {
        card.enterQuietly();
        change.run();
    }

    private long allocated() {
        return allocations.values().stream().mapToLong(Long::longValue).sum();
    }
}
