package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decoded bases in pinned host memory. All cards that stream the same bases share one block. Two that load it at once
 * write the same bytes, so neither has to wait for the other.
 */
public final class HostBlock {
    public record Key(SrsSource source, Circuit circuit, Query query, int first, int count) {}

    private static final Map<Key, HostBlock> SHARED = new HashMap<>();

    private final Key key;
    private int users;
    private @Nullable PinnedMemory memory;
    private volatile boolean filled;

    private HostBlock(Key key) {
        this.key = key;
    }

    /** Each call needs its {@link #release}. */
    public static HostBlock share(Key key) {
        synchronized (SHARED) {
            HostBlock block = SHARED.computeIfAbsent(key, HostBlock::new);
            block.users++;
            return block;
        }
    }

    /** Allocates at the first call, which is slow. */
    public synchronized MemorySegment segment(Card card) {
        if (memory == null) {
            memory = new PinnedMemory(card, (long) key.count() * key.query().pointBytes());
        }
        return memory.segment();
    }

    public boolean isFilled() {
        return filled;
    }

    public void markFilled() {
        filled = true;
    }

    void release() {
        synchronized (SHARED) {
            if (--users > 0) {
                return;
            }
            SHARED.remove(key);
        }
        synchronized (this) {
            if (memory != null) {
                memory.close();
            }
        }
    }
}
