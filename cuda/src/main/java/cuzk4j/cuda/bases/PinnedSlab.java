package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Bases in pinned host memory, encoded as in a file. All cards that stream the same bases share one slab. Two that load
 * it at once write the same bytes, so neither has to wait for the other.
 */
final class PinnedSlab {
    record Key(SrsSource source, Circuit circuit, Query query, int first, int count) {
        long bytes() {
            return (long) count * query.pointBytes();
        }
    }

    /** Unpinning is too slow for a card's thread. */
    private static final Executor FREEING = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("srs-unpin").factory());

    private static final Map<Key, PinnedSlab> SHARED = new HashMap<>();
    private static long allBytes;

    private final Key key;
    private int users;
    private int writers;
    private @Nullable PinnedMemory memory;
    private volatile boolean filled;

    private PinnedSlab(Key key) {
        this.key = key;
    }

    /** A slab that needs its {@link #release}, unless all slabs together would take more than {@code limit}. */
    static Optional<PinnedSlab> share(Key key, long limit) {
        synchronized (SHARED) {
            PinnedSlab slab = SHARED.get(key);
            if (slab == null) {
                if (key.bytes() > limit - allBytes) {
                    return Optional.empty();
                }
                allBytes += key.bytes();
                slab = new PinnedSlab(key);
                SHARED.put(key, slab);
            }
            slab.users++;
            return Optional.of(slab);
        }
    }

    /** Waits until the memory of released slabs is free. */
    static void awaitFreeing() {
        CompletableFuture.runAsync(() -> {}, FREEING).join();
    }

    /** Allocates at the first call, which is slow. */
    synchronized MemorySegment segment(Card card) {
        if (memory == null) {
            memory = new PinnedMemory(card, key.bytes());
        }
        return memory.segment();
    }

    boolean isFilled() {
        return filled;
    }

    void markFilled() {
        filled = true;
    }

    /** Keeps the memory until {@link #endWriting}, even if every key lets go while the disk is still busy. */
    void beginWriting() {
        synchronized (SHARED) {
            writers++;
        }
    }

    void endWriting() {
        synchronized (SHARED) {
            writers--;
            freeIfUnused();
        }
    }

    void release() {
        synchronized (SHARED) {
            if (--users == 0) {
                SHARED.remove(key);
            }
            freeIfUnused();
        }
    }

    private void freeIfUnused() {
        if (users == 0 && writers == 0) {
            FREEING.execute(this::free);
        }
    }

    private void free() {
        synchronized (this) {
            if (memory != null) {
                memory.close();
            }
        }
        synchronized (SHARED) {
            allBytes -= key.bytes();
        }
    }
}
