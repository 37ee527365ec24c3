package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CudaEvent;
import cuzk4j.cuda.driver.Region;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Queues copies from the {@link PinnedCache} to one card, and retains each slab until the card has read it, so that an
 * eviction cannot free it under the copy. It belongs to the card's thread.
 */
final class HostCopies {
    private record InFlight(PinnedSlab slab, CudaEvent done) {}

    private final Card card;
    private final PinnedCache cache;
    private final Deque<InFlight> inFlight = new ArrayDeque<>();

    HostCopies(Card card, PinnedCache cache) {
        this.card = card;
        this.cache = cache;
    }

    /** Queues a copy of some of a slab's bases on the copy stream. Returns false if the slab is not in the cache. */
    boolean upload(SlabId id, int first, int count, Region to) {
        releaseFinished();
        PinnedSlab slab = cache.find(id);
        if (slab == null || !slab.isFilled()) {
            return false;
        }
        CudaEvent done = new CudaEvent();
        if (!slab.retain()) {
            done.close();
            return false;
        }
        inFlight.add(new InFlight(slab, done));
        long size = id.query().pointBytes();
        card.copy().upload(slab.points().asSlice((first - id.first()) * size, count * size), to);
        card.copy().record(done);
        return true;
    }

    void releaseFinished() {
        while (!inFlight.isEmpty() && !inFlight.element().done().isPending()) {
            InFlight copy = inFlight.remove();
            copy.done().close();
            copy.slab().release();
        }
    }
}
