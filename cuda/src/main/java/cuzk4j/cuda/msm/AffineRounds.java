package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Fits the affine rounds of {@code pairs.cuh} into the memory that there is. Their result has a point for each group of a
 * slice. The rest of the memory holds each block's lists, and so bounds the pairs that share an inversion.
 */
record AffineRounds(GroupKernels kernels, Region work, int rounds) {
    /** The entries for each thread in a full share. Fewer cost more inversions, and more leave blocks idle at the end. */
    static final int SHARE_ENTRIES = 512;

    /** Enough for any number of rounds, if in one block. */
    static long leastBytes(GroupKernels kernels) {
        return ((3L * GroupKernels.THREADS) << AdditionCosts.MOST_ROUNDS) * kernels.affineBytes();
    }

    /** More than this gains nothing for a slice of so many entries. */
    static long usefulBytes(GroupKernels kernels, long entries) {
        return entries * kernels.affineBytes() / 2;
    }

    /** About what a share holds for each thread. The lists get half of the memory, and 3/4 of a point for an entry. */
    static double shareEntries(GroupKernels kernels, long workBytes) {
        double eachBytes = 0.75 * kernels.affineBytes() * kernels.residentThreads("addPairs");
        return Math.clamp(workBytes / 2.0 / eachBytes, 1, SHARE_ENTRIES);
    }

    /** The most groups in a slice. Longer slices gain more than longer lists do. */
    long mostGroups() {
        return work.bytes() * 3 / 5 / kernels.affineBytes();
    }

    /**
     * Queues the rounds over one slice, and returns where their result is.
     *
     * @param slice the kernel's arguments up to the number of slices
     */
    Region add(long groups, Object... slice) {
        long units = Math.ceilDiv(groups, GroupKernels.THREADS);
        BumpAllocator room = new BumpAllocator(work);
        Region taken = room.take(Integer.BYTES);
        Region sums = room.take(units * GroupKernels.THREADS * kernels.affineBytes());
        long unitPoints = ((3L * GroupKernels.THREADS) << rounds) / 4;
        long roomUnits = room.rest().bytes() / (kernels.affineBytes() + Integer.BYTES) / unitPoints;
        long blocks = Math.min(kernels.residentThreads("addPairs") / GroupKernels.THREADS, Math.min(units, roomUnits));
        long mostUnits = Math.min(SHARE_ENTRIES >> rounds, roomUnits / blocks);
        Region places = room.take(blocks * mostUnits * unitPoints * Integer.BYTES);

        List<Object> arguments = new ArrayList<>(List.of(slice));
        Collections.addAll(arguments, mostUnits, taken, places, room.rest(), mostUnits * unitPoints, sums);
        kernels.card().compute().fill(taken, 0);
        kernels.launch("addPairs", blocks * GroupKernels.THREADS, arguments.toArray());
        return sums;
    }
}
