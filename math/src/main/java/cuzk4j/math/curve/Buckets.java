package cuzk4j.math.curve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Running sums of points, which start at infinity and grow by batched affine additions. For one thread at a time.
 *
 * <p>A point that is added is copied to a slot of the current batch. A batch can add to a bucket only once, so further
 * points for that bucket are added to each other in pairs, and the results go into the next batch. Batches therefore
 * stay full even when every point is for the same bucket.
 */
public final class Buckets<P extends Point<P>> {
    /** An inversion costs about as much as eight additions, and a batch should stay in the second-level cache. */
    private static final int SLOTS = 768;

    private static final int CACHE_LINE = 64;
    private static final int IDLE = -1;
    private static final int BUSY = -2;

    private final long pointBytes;
    private final MemorySegment memory;
    private final AffineBatch<P> batch;

    /** For each bucket: IDLE, BUSY, or, if busy, a slot that waits for a partner. */
    private final int[] state;

    private final int[] bucketOfSlot = new int[SLOTS];
    private final boolean[] negated = new boolean[SLOTS];
    private final boolean[] carriedOver = new boolean[SLOTS];
    private int slots;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the loads in prefetch().
    private long prefetched;

    public Buckets(Group<P> group, int count, Arena arena) {
        pointBytes = group.affineBytes();
        long scratch = (count + (long) SLOTS) * pointBytes;
        memory = arena.allocate(scratch + AffineBatch.scratchBytes(group, SLOTS), CACHE_LINE);
        batch = new AffineBatch<>(group, memory, scratch, SLOTS);
        state = new int[count];
        Arrays.fill(state, IDLE);
    }

    /** Adds one point of an array, or its negative, to a bucket. */
    public void add(int bucket, MemorySegment points, long index, boolean negative) {
        MemorySegment.copy(points, index * pointBytes, memory, slotOffset(slots), pointBytes);
        bucketOfSlot[slots] = bucket;
        negated[slots] = negative;
        if (++slots == SLOTS) {
            runBatch();
        }
    }

    /** Finishes the additions so far, and returns the buckets as an array. It is a view, not a copy. */
    public MemorySegment sums() {
        while (slots > 0) {
            runBatch();
        }
        return memory.asSlice(0, state.length * pointBytes);
    }

    private void runBatch() {
        prefetch();
        for (int slot = 0; slot < slots; slot++) {
            carriedOver[slot] = place(slot);
        }
        batch.run();
        int kept = 0;
        for (int slot = 0; slot < slots; slot++) {
            state[bucketOfSlot[slot]] = IDLE;
            if (carriedOver[slot]) {
                MemorySegment.copy(memory, slotOffset(slot), memory, slotOffset(kept), pointBytes);
                bucketOfSlot[kept] = bucketOfSlot[slot];
                negated[kept++] = false;
            }
        }
        slots = kept;
    }

    /** Reads the batch's buckets in a loop so short that their cache misses overlap. */
    private void prefetch() {
        long seen = 0;
        for (int slot = 0; slot < slots; slot++) {
            long sum = bucketOfSlot[slot] * pointBytes;
            seen += state[bucketOfSlot[slot]];
            for (long line = 0; line < pointBytes; line += CACHE_LINE) {
                seen += memory.get(JAVA_BYTE, sum + line);
            }
        }
        prefetched = seen;
    }

    /** Decides what a slot's point is added to, and returns true if the slot has to wait for the next batch. */
    private boolean place(int slot) {
        int bucket = bucketOfSlot[slot];
        int waiting = state[bucket];
        long point = slotOffset(slot);
        long sum = bucket * pointBytes;
        if (batch.isInfinity(point)) {
            return false;
        }
        if (negated[slot]) {
            batch.negate(point);
        }
        if (waiting == BUSY) {
            state[bucket] = slot;
        } else if (waiting == IDLE && batch.isInfinity(sum)) {
            MemorySegment.copy(memory, point, memory, sum, pointBytes);
        } else {
            batch.add(waiting == IDLE ? sum : slotOffset(waiting), point);
            state[bucket] = BUSY;
        }
        return waiting == BUSY;
    }

    private long slotOffset(int slot) {
        return (state.length + (long) slot) * pointBytes;
    }
}
