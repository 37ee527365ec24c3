package cuzk4j.cuda.bases;

import static java.util.Objects.requireNonNull;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.PinnedMemory;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the {@link PinnedCache}, encoded as in a file. It is reference-counted: the cache holds one reference,
 * and so does each thread that fills it and each copy to a card. Two cards that fill it at once write the same bytes, so
 * neither waits for the other.
 */
final class PinnedSlab {
    final SlabId id;

    /** Whether the cache has counted its memory. The cache's lock guards it. */
    boolean charged;

    private final PinnedCache cache;
    private final AtomicInteger references = new AtomicInteger(1);
    private volatile @Nullable PinnedMemory memory;
    private volatile boolean filled;

    PinnedSlab(PinnedCache cache, SlabId id) {
        this.cache = cache;
        this.id = id;
    }

    /** Keeps the memory until {@link #release}. Returns false if it is gone already. */
    boolean retain() {
        return references.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void release() {
        if (references.decrementAndGet() == 0) {
            cache.freeLater(this);
        }
    }

    /** The memory to fill. The first call allocates it, which is slow. */
    synchronized MemorySegment allocate(Card card) {
        if (memory == null) {
            memory = new PinnedMemory(card, id.bytes());
            cache.countPinned(id.cachedBytes());
        }
        return points();
    }

    MemorySegment points() {
        return requireNonNull(memory).segment();
    }

    boolean isFilled() {
        return filled;
    }

    void markFilled() {
        filled = true;
    }

    void free() {
        PinnedMemory held = memory;
        if (held != null) {
            held.close();
            cache.countPinned(-id.cachedBytes());
        }
    }
}
