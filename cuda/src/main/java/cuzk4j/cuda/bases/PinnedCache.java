package cuzk4j.cuda.bases;

import cuzk4j.support.SystemMemory;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bases in pinned host memory, which all cards of a process share. Each card requests the slabs that it would
 * otherwise stream from a file, and the cache admits the most valuable, as far as both the allowance and the host's idle
 * memory go.
 *
 * <p>When either shrinks, slabs are evicted at once, also in the middle of a pass, which then reads them from the file.
 * That needs no card's thread. Slabs from a seed have no file, so they are always admitted, and are not counted.
 */
public final class PinnedCache {
    private static final Logger LOG = LoggerFactory.getLogger(PinnedCache.class);
    private static final long POLL_MILLIS = 200;

    /** The cache grows only by idle memory beyond this, so that it does not follow every ripple. */
    static final long HYSTERESIS_BYTES = 1L << 30;

    /** A slab that a card wants pinned, and how often it expects to read it. */
    public record Request(SlabId slab, double worth) {}

    private final LongSupplier idleBytes;
    private final Map<Object, List<Request>> requests = new LinkedHashMap<>();
    private final Map<SlabId, PinnedSlab> admitted = new ConcurrentHashMap<>();

    /** Polls, and unpins, which is too slow for a card's thread. Its thread ends when there is nothing to do. */
    private final ScheduledThreadPoolExecutor background = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("srs-unpin").factory());

    /** Of slabs that have memory, evicted ones included until they are freed. */
    private final AtomicLong pinnedBytes = new AtomicLong();

    /** The same, with those whose memory is still being allocated. */
    private long chargedBytes;

    private long allowance;
    private long idleLimit;
    private boolean polling;
    private boolean hostIsShort;

    public PinnedCache() {
        this(SystemMemory.HERE::idleBytes);
    }

    /** {@code idleBytes} is as {@link SystemMemory#idleBytes}. */
    public PinnedCache(LongSupplier idleBytes) {
        this.idleBytes = idleBytes;
        background.setKeepAliveTime(1, TimeUnit.SECONDS);
        background.allowCoreThreadTimeOut(true);
    }

    /** What slabs that have a file hold now. */
    public long pinnedBytes() {
        return pinnedBytes.get();
    }

    /** Sets the most that slabs which have a file may take. */
    public synchronized void setAllowance(long bytes) {
        allowance = bytes;
        admit();
    }

    /** Replaces all that one card has requested. */
    public synchronized void request(Object card, List<Request> slabs) {
        if (slabs.isEmpty()) {
            requests.remove(card);
        } else {
            requests.put(card, slabs);
        }
        if (!polling && !requests.isEmpty()) {
            polling = true;
            idleLimit = pinnedBytes() + idleBytes.getAsLong() - HYSTERESIS_BYTES;
            schedulePoll();
        }
        admit();
    }

    /** An admitted slab, filled or not. Its memory may be used only after {@link PinnedSlab#retain}. */
    @Nullable
    PinnedSlab find(SlabId id) {
        return admitted.get(id);
    }

    /** Whether a slab is admitted and filled. */
    boolean holds(SlabId id) {
        PinnedSlab slab = admitted.get(id);
        return slab != null && slab.isFilled();
    }

    /** Retains an admitted slab in order to fill it, unless evicted slabs still hold the memory for that. */
    synchronized @Nullable PinnedSlab retainToFill(SlabId id) {
        PinnedSlab slab = admitted.get(id);
        if (slab != null && !slab.charged) {
            if (id.cachedBytes() > Math.max(0, limit() - chargedBytes)) {
                return null;
            }
            slab.charged = true;
            chargedBytes += id.cachedBytes();
        }
        return slab != null && slab.retain() ? slab : null;
    }

    /** Waits until the memory of evicted slabs that nobody retains is free. */
    void awaitFreeing() {
        CompletableFuture.runAsync(() -> {}, background).join();
    }

    void countPinned(long bytes) {
        pinnedBytes.addAndGet(bytes);
    }

    void freeLater(PinnedSlab slab) {
        background.execute(() -> {
            slab.free();
            synchronized (this) {
                chargedBytes -= slab.charged ? slab.id.cachedBytes() : 0;
            }
        });
    }

    private long limit() {
        return Math.min(allowance, idleLimit);
    }

    /** A slab that several cards request is worth the sum. Among equals, the one that was requested first wins. */
    private void admit() {
        Map<SlabId, Double> worth = new LinkedHashMap<>();
        requests.values().stream()
                .flatMap(List::stream)
                .forEach(request -> worth.merge(request.slab(), request.worth(), Double::sum));
        long wanted = 0;
        for (SlabId id : worth.keySet().stream()
                .sorted(Comparator.<SlabId, Double>comparing(worth::get).reversed())
                .toList()) {
            wanted += id.cachedBytes();
            if (id.cachedBytes() == 0 || wanted <= limit()) {
                admitted.computeIfAbsent(id, _ -> new PinnedSlab(this, id));
            } else {
                worth.remove(id);
            }
        }
        for (PinnedSlab slab : List.copyOf(admitted.values())) {
            if (!worth.containsKey(slab.id)) {
                admitted.remove(slab.id);
                slab.release();
            }
        }
        logShortage(Math.max(0, idleLimit) < Math.min(wanted, allowance));
    }

    private void logShortage(boolean isShort) {
        if (isShort && !hostIsShort) {
            LOG.info("the host has too little idle memory to pin all bases; the rest are read from their files");
        }
        hostIsShort = isShort;
    }

    private void schedulePoll() {
        var _ = background.schedule(this::poll, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void poll() {
        long room = pinnedBytes() + idleBytes.getAsLong();
        synchronized (this) {
            long before = limit();
            idleLimit = Math.clamp(idleLimit, room - HYSTERESIS_BYTES, room);
            if (limit() != before) {
                admit();
            }
            polling = !requests.isEmpty();
            if (polling) {
                schedulePoll();
            }
        }
    }
}
