package cuzk4j.math;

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

    private static final int IDLE = -1;
    private static final int BUSY = -2;

    private final long pointBytes;
    private final MemorySegment memory;
    private final AffineBatch<P> batch;

    /** For each bucket: IDLE, BUSY, or, if busy, a slot that waits for a partner. */
    private final int[] state;

    private final int[] bucketOfSlot = new int[SLOTS];
    private final boolean[] carriedOver = new boolean[SLOTS];
    private int slots;

    public Buckets(Group<P> group, int count, Arena arena) {
        pointBytes = group.affineBytes();
        long scratch = (count + (long) SLOTS) * pointBytes;
        memory = arena.allocate(scratch + AffineBatch.scratchBytes(group, SLOTS), 64);
        batch = new AffineBatch<>(group, memory, scratch, SLOTS);
        state = new int[count];
        Arrays.fill(state, IDLE);
    }

    /** Adds one point of an array, or its negative, to a bucket. */
    public void add(int bucket, MemorySegment points, long index, boolean negative) {
        MemorySegment.copy(points, index * pointBytes, memory, slotOffset(slots), pointBytes);
        if (negative) {
            batch.negate(slotOffset(slots));
        }
        place(bucket);
        if (slots == SLOTS) {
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

    /** Decides what becomes of the point in the first free slot. */
    private void place(int bucket) {
        long point = slotOffset(slots);
        long sum = bucket * pointBytes;
        int waiting = state[bucket];
        if (batch.isInfinity(point)) {
            return;
        }
        if (waiting == IDLE && batch.isInfinity(sum)) {
            MemorySegment.copy(memory, point, memory, sum, pointBytes);
            return;
        }
        if (waiting == BUSY) {
            state[bucket] = slots;
        } else {
            batch.add(waiting == IDLE ? sum : slotOffset(waiting), point);
            state[bucket] = BUSY;
        }
        carriedOver[slots] = waiting == BUSY;
        bucketOfSlot[slots++] = bucket;
    }

    private void runBatch() {
        batch.run();
        int used = slots;
        for (int slot = 0; slot < used; slot++) {
            state[bucketOfSlot[slot]] = IDLE;
        }
        slots = 0;
        for (int slot = 0; slot < used; slot++) {
            if (carriedOver[slot]) {
                MemorySegment.copy(memory, slotOffset(slot), memory, slotOffset(slots), pointBytes);
                place(bucketOfSlot[slot]);
            }
        }
    }

    private long slotOffset(int slot) {
        return (state.length + (long) slot) * pointBytes;
    }
}
