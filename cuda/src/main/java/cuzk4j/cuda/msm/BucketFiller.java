package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.backend.TaskStage;
import java.util.function.Consumer;

/**
 * Adds bases into buckets, a pass at a time: sorts a list of entries by bucket, halves it by some rounds of batched
 * affine additions, and adds what is left into the buckets. {@code pairs.cuh} and {@code buckets.cuh} hold the
 * last two.
 */
final class BucketFiller {
    /** Below this many additions, a thread costs more in merging than it saves. */
    private static final int LEAST_SHARE = 8;

    private static final int MERGE_SHARE = 4;
    /** Blocks end at different times, so several waves of them keep the multiprocessors evenly busy. */
    private static final int WAVES = 4;
    /** The G1 additions that one multiprocessor makes in about 45 ms. */
    private static final int STEP_ENTRIES_EACH = 1_200_000;

    /**
     * The most that any one pass holds.
     *
     * @param spareBytes what the entries' memory must also hold when no pass is under way
     */
    record Capacity(long entries, long buckets, long spareBytes) {}

    /**
     * One list of entries.
     *
     * @param density the share of them that is expected to name a bucket
     */
    record Pass(EntrySort.Source source, long entries, double density, int buckets, Region bases, Region firstBucket) {}

    private final GroupKernels kernels;
    private final AdditionCosts costs;
    private final EntrySort sort;
    private final Region heads;
    private final Region fewerHeads;
    /** Holds the entries until they are sorted, and then the affine rounds' sums. */
    private final Region work;

    /** Takes {@code extraBytes} beyond the least, which lets the affine rounds work in fewer and longer slices. */
    BucketFiller(GroupKernels kernels, AdditionCosts costs, Capacity capacity, long extraBytes, BumpAllocator room) {
        this.kernels = kernels;
        sort = new EntrySort(kernels.card(), capacity.entries(), capacity.buckets(), room);
        long threads = fillThreads(sort.capacity());
        heads = room.take(threads * headBytes());
        fewerHeads = room.take(threads / MERGE_SHARE * headBytes());
        work = room.take(leastWorkBytes(kernels, capacity) + extraBytes);
        this.costs = costs.within(kernels, work.bytes());
    }

    static long leastWorkBytes(GroupKernels kernels, Capacity capacity) {
        long least = Math.max(EntrySort.workBytes(capacity.entries()), AffineRounds.leastBytes(kernels));
        return Math.max(least, capacity.spareBytes());
    }

    /** The extra bytes past which nothing is gained. */
    static long usefulExtraBytes(GroupKernels kernels, Capacity capacity) {
        long entries = Math.min(capacity.entries() * 9 / 8, stepEntries(kernels));
        return Math.max(0, AffineRounds.usefulBytes(kernels, entries) - EntrySort.workBytes(capacity.entries()));
    }

    /** So many entries, which {@code write} queues into the memory that it is given. */
    EntrySort.Source stored(long count, Consumer<Region> write) {
        return sort.stored(work, count, () -> write.accept(work));
    }

    /** Memory that is free between passes. */
    Region spare() {
        return work;
    }

    void add(Script script, TaskStage stage, Pass pass) {
        int rounds = costs.rounds(pass.entries() * pass.density(), pass.buckets());
        while (padded(pass, rounds) > sort.capacity()) {
            rounds--;
        }
        add(script, stage, pass, rounds);
    }

    private void add(Script script, TaskStage stage, Pass pass, int rounds) {
        script.addBrief(stage, () -> sort.sort(pass.source(), work, pass.entries(), pass.buckets(), rounds));
        long groups = Math.ceilDiv(padded(pass, rounds), 1 << rounds);
        int slices = slices(groups, rounds, pass.entries() * pass.density());
        for (int i = 0; i < slices; i++) {
            Slice slice = new Slice(pass, rounds, i, slices, Math.ceilDiv(groups, slices));
            script.add(stage, () -> fill(slice));
        }
    }

    /** Part {@code index} of {@code count} equal parts of a sorted pass, with at most {@code groups} groups. */
    private record Slice(Pass pass, int rounds, int index, int count, long groups) {}

    private int slices(long groups, int rounds, double additions) {
        int slices = Math.max(1, (int) Math.ceil(additions / stepEntries(kernels)));
        long byMemory = rounds == 0 ? 1 : Math.ceilDiv(groups, new AffineRounds(kernels, work, rounds).mostGroups());
        return (int) Math.max(slices, byMemory);
    }

    private void fill(Slice slice) {
        Pass pass = slice.pass();
        long threads = fillThreads(slice.groups());
        if (slice.rounds() == 0) {
            kernels.launch(
                    "fillFromBases",
                    threads,
                    pass.bases(),
                    sort.sorted(),
                    sort.ends(),
                    pass.buckets(),
                    slice.index(),
                    slice.count(),
                    pass.firstBucket(),
                    heads);
        } else {
            kernels.launch(
                    "fillFromSums",
                    threads,
                    addPairs(slice),
                    sort.ends(),
                    pass.buckets(),
                    slice.rounds(),
                    slice.index(),
                    slice.count(),
                    pass.firstBucket(),
                    heads);
        }
        Region from = heads;
        Region to = fewerHeads;
        for (long count = threads; count > 1; count = Math.ceilDiv(count, MERGE_SHARE)) {
            kernels.launch(
                    "mergeHeads", Math.ceilDiv(count, MERGE_SHARE), from, count, MERGE_SHARE, pass.firstBucket(), to);
            Region merged = to;
            to = from;
            from = merged;
        }
    }

    private Region addPairs(Slice slice) {
        Pass pass = slice.pass();
        return new AffineRounds(kernels, work, slice.rounds())
                .add(
                        slice.groups(),
                        pass.bases(),
                        sort.sorted(),
                        sort.ends(),
                        pass.buckets(),
                        slice.rounds(),
                        slice.index(),
                        slice.count());
    }

    /** Whole blocks, since every thread writes a head. */
    private long fillThreads(long groups) {
        long wanted = Math.ceilDiv(groups, (long) LEAST_SHARE * GroupKernels.THREADS) * GroupKernels.THREADS;
        long wave = kernels.residentThreads("fillFromBases");
        return wanted < wave ? wanted : Math.min(wanted / wave, WAVES) * wave;
    }

    private long headBytes() {
        return kernels.bucketBytes() + 16;
    }

    private static long stepEntries(GroupKernels kernels) {
        return (long) kernels.card().multiprocessors() * STEP_ENTRIES_EACH / (kernels.isG2() ? 3 : 1);
    }

    /** The most that a pass can grow to by padding. */
    private static long padded(Pass pass, int rounds) {
        return pass.entries() + Math.min(pass.entries(), pass.buckets()) * ((1L << rounds) - 1);
    }
}
