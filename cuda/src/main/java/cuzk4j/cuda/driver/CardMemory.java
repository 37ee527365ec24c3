package cuzk4j.cuda.driver;

import cuzk4j.groth16.backend.InsufficientMemoryException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Owns all that one back end holds on its card, and knows how much more the cap and the headroom allow. Mapping tens of
 * gigabytes takes longer than a step may, so {@link GrowableBuffer}s change on a thread of its own.
 */
public final class CardMemory implements AutoCloseable {
    /** Extents grow and shrink by pages of this size. */
    public static final long PAGE = 32 << 20;

    private final Card card;
    private final String name;
    private final long limit;
    private final long headroom;
    private final PagePool pages;
    private final Map<Long, Long> allocations = new ConcurrentHashMap<>();
    private final Set<GrowableBuffer> buffers = ConcurrentHashMap.newKeySet();
    private final ExecutorService pager = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("card-memory").factory());
    private volatile long spare;
    private volatile long spareWanted;

    /**
     * Three ceilings for all that the back end holds. None is above its cap.
     *
     * @param keepingHeadroom what it holds, and what is free beyond the headroom. Other processes are meant to use the
     *     headroom, so this does not fall when they do.
     * @param usingHeadroom what it holds, and all that is free
     * @param alone if no other process used the card
     */
    public record Capacity(long keepingHeadroom, long usingHeadroom, long alone) {}

    public CardMemory(Card card, CudaOptions options) {
        this.card = card;
        name = "Card " + card.device().id().label();
        limit = options.limit(card.device().totalBytes(), card.contextBytes());
        headroom = options.headroomBytes();
        pages = new PagePool(card.device().ordinal());
    }

    public String name() {
        return name;
    }

    /** What the back end holds, once the changes under way are made. */
    public long reserved() {
        return allocated()
                + Math.min(spare, spareWanted)
                + buffers.stream()
                        .mapToLong(buffer -> rounded(buffer.region().bytes()))
                        .sum();
    }

    /** Asks the driver how much of the card is free. */
    public long free() {
        return pages.memoryInfo().freeBytes();
    }

    /** The driver's last answer, corrected by the pages that were taken and freed since. It never blocks. */
    public long lastFree() {
        return pages.lastFreeBytes();
    }

    public Capacity capacity() {
        PagePool.MemoryInfo now = pages.memoryInfo();
        long held = now.heldBytes() + allocated();
        return new Capacity(
                Math.min(limit, held + Math.max(0, now.freeBytes() - headroom)),
                Math.min(limit, held + now.freeBytes()),
                limit);
    }

    /** What may still be taken beside the headroom. */
    public long available() {
        return capacity().keepingHeadroom() - reserved();
    }

    public static long rounded(long bytes) {
        return Math.ceilDiv(bytes, PAGE) * PAGE;
    }

    /** An empty buffer that can grow to this size. */
    public GrowableBuffer growable(long mostBytes) {
        GrowableBuffer buffer = new GrowableBuffer(this, pages, mostBytes);
        buffers.add(buffer);
        return buffer;
    }

    /** Once the queued changes are made, keeps this much in unmapped pages, as far as the card has it, and frees the rest. */
    public CompletableFuture<Void> keepSpare(long bytes) {
        spareWanted = rounded(bytes);
        return submit(() -> spare = pages.keep(Math.ceilDiv(bytes, PAGE)) * PAGE);
    }

    /** Memory of a fixed size, taken at once. */
    public Region allocate(long bytes) {
        if (bytes == 0) {
            return Region.NONE;
        }
        try {
            long address = Driver.result("cuMemAlloc_v2", bytes);
            allocations.put(address, bytes);
            return new Region(address, bytes);
        } catch (InsufficientMemoryException _) {
            throw new InsufficientMemoryException(name, bytes, free(), bytes <= limit - reserved());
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
            card.makeCurrentQuietly();
            allocations.forEach((address, bytes) -> release(new Region(address, bytes)));
            buffers.forEach(GrowableBuffer::close);
            execute(() -> spare = pages.keep(0));
            pager.close();
        }
    }

    CompletableFuture<Void> submit(Runnable change) {
        return CompletableFuture.runAsync(() -> inContext(change), pager);
    }

    /** For changes that only free memory, which nobody waits for. */
    void execute(Runnable change) {
        pager.execute(() -> inContext(change));
    }

    void forget(GrowableBuffer buffer) {
        buffers.remove(buffer);
    }

    private void inContext(Runnable change) {
        card.makeCurrentQuietly();
        change.run();
    }

    private long allocated() {
        return allocations.values().stream().mapToLong(Long::longValue).sum();
    }
}
