package cuzk4j.cuda;

/**
 * Adds bases into buckets, a pass at a time: sorts a list of entries by bucket, halves it by some rounds of batched
 * affine additions, and adds what is left into the buckets. {@code sort.cu}, {@code pairs.cuh} and {@code buckets.cuh}
 * hold the three.
 */
final class BucketFiller {
    /** Two levels of the sort reach this many buckets. */
    static final int MOST_BUCKETS = 1 << 24;

    private static final int ENTRY_BYTES = 8;
    private static final int SORT_THREADS = 512;
    private static final int SORT_TILE = SORT_THREADS * 16;
    /** The bins of one level of the sort, and the counts that one block scans. */
    private static final int BINS = 4096;
    /** Below this many additions, a thread costs more in merging than it saves. */
    private static final int LEAST_SHARE = 8;

    private static final int MERGE_SHARE = 4;
    /** Blocks end at different times, so several waves of them keep the multiprocessors evenly busy. */
    private static final int WAVES = 4;
    /** With fewer, the inversions cost more than another wave gains. */
    private static final int PAIRS_PER_INVERSION = 150;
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
    record Pass(long entries, double density, int buckets, Region bases, Region firstBucket) {}

    private final GroupKernels kernels;
    private final AdditionCosts costs;
    private final Card card;
    private final Stream stream;
    private final Region coarseEnds;
    private final Region blockTotals;
    private final Region ends;
    private final Region sorted;
    private final Region heads;
    private final Region fewerHeads;
    /** Holds the entries until they are sorted, and then the affine rounds' sums. */
    private final Region work;

    /** Takes {@code extraBytes} beyond the least, which lets the affine rounds work in fewer and longer slices. */
    BucketFiller(GroupKernels kernels, AdditionCosts costs, Capacity capacity, long extraBytes, Carver room) {
        this.kernels = kernels;
        this.costs = costs;
        card = kernels.card();
        stream = card.compute();
        coarseEnds = room.take((long) Integer.BYTES * BINS);
        blockTotals = room.take((long) Integer.BYTES * BINS);
        ends = room.take(Integer.BYTES * capacity.buckets());
        sorted = room.take(Integer.BYTES * mostPadded(capacity.entries()));
        long threads = fillThreads(mostPadded(capacity.entries()));
        heads = room.take(threads * headBytes());
        fewerHeads = room.take(threads / MERGE_SHARE * headBytes());
        long least = Math.max(2 * Carver.aligned(ENTRY_BYTES * capacity.entries()), sumBytes(1024));
        work = room.take(Math.max(least, capacity.spareBytes()) + extraBytes);
    }

    /** The extra bytes past which nothing is gained. */
    static long usefulExtraBytes(GroupKernels kernels, Capacity capacity) {
        long entries = Math.min(capacity.entries() * 9 / 8, stepEntries(kernels));
        return Math.max(0, entries * kernels.affineBytes() * 3 / 4 - 2 * ENTRY_BYTES * capacity.entries());
    }

    /** Where a pass's entries go, from entry {@code first} on. */
    Region entries(long first) {
        return work.from(first * ENTRY_BYTES);
    }

    /** Memory that is free between passes. */
    Region spare() {
        return work;
    }

    /** The entries must be in place when these steps run. */
    void add(Script script, String stage, Pass pass) {
        int rounds = costs.rounds(pass.entries() * pass.density(), pass.buckets());
        while (padded(pass, rounds) > sorted.bytes() / Integer.BYTES) {
            rounds--;
        }
        add(script, stage, pass, rounds);
    }

    private void add(Script script, String stage, Pass pass, int rounds) {
        script.add(stage, () -> sort(pass, rounds));
        long groups = Math.ceilDiv(padded(pass, rounds), 1 << rounds);
        int slices = slices(groups, rounds);
        for (int i = 0; i < slices; i++) {
            Slice slice = new Slice(pass, rounds, i, slices, Math.ceilDiv(groups, slices));
            script.add(stage, () -> fill(slice));
        }
    }

    /** Part {@code index} of {@code count} equal parts of a sorted pass, with at most {@code groups} groups. */
    private record Slice(Pass pass, int rounds, int index, int count, long groups) {}

    private int slices(long groups, int rounds) {
        int slices = (int) Math.ceilDiv(groups << rounds, stepEntries(kernels));
        while (rounds > 0 && sumBytes(Math.ceilDiv(groups, slices) << rounds) > work.bytes()) {
            slices++;
        }
        return slices;
    }

    private void sort(Pass pass, int rounds) {
        long count = pass.entries();
        long tiles = Math.ceilDiv(count, SORT_TILE);
        Region entries = work;
        Region kept = Region.NONE;
        int shift = 0;
        if (pass.buckets() > BINS) {
            shift = (Integer.SIZE - Integer.numberOfLeadingZeros(pass.buckets() - 1) + 1) / 2;
            int bins = ((pass.buckets() - 1) >> shift) + 1;
            Region grouped = work.from(Carver.aligned(ENTRY_BYTES * count));
            stream.fill(coarseEnds, 0);
            stream.launchBlocks(sortKernel("countBins"), tiles, entries, count, Region.NONE, shift, 0, coarseEnds);
            scan(coarseEnds, bins, 0);
            stream.launchBlocks(sortKernel("scatterEntries"), tiles, entries, count, shift, coarseEnds, grouped);
            entries = grouped;
            kept = coarseEnds.from((bins - 1L) * Integer.BYTES);
        }
        stream.fill(ends.first((long) Integer.BYTES * pass.buckets()), 0);
        stream.launchBlocks(sortKernel("countBins"), tiles, entries, count, kept, 0, shift, ends);
        scan(ends, pass.buckets(), rounds);
        stream.launchBlocks(sortKernel("scatterBases"), tiles, entries, count, kept, shift, ends, sorted);
        if (rounds > 0) {
            stream.launch(card.kernel("sort", "padRuns", 256), pass.buckets(), ends, pass.buckets(), rounds, sorted);
        }
    }

    /** Turns counts into the starts of their padded runs. */
    private void scan(Region counts, int length, int rounds) {
        Kernel scanBlocks = card.kernel("sort", "scanBlocks", 256);
        int blocks = Math.ceilDiv(length, BINS);
        stream.launchBlocks(scanBlocks, blocks, counts, length, rounds, blockTotals);
        if (blocks > 1) {
            stream.launchBlocks(scanBlocks, 1, blockTotals, blocks, 0, Region.NONE);
            stream.launch(card.kernel("sort", "addBlockStarts", 256), length, counts, length, blockTotals);
        }
    }

    private void fill(Slice slice) {
        Pass pass = slice.pass();
        long threads = fillThreads(slice.groups());
        if (slice.rounds() == 0) {
            kernels.launch(
                    "fillFromBases",
                    threads,
                    pass.bases(),
                    sorted,
                    ends,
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
                    ends,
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

    /** Runs the affine rounds, back and forth between two lists, and returns the last. */
    private Region addPairs(Slice slice) {
        Pass pass = slice.pass();
        Region sums = work;
        Region other = work.from(listBytes(slice.groups() << (slice.rounds() - 1)));
        int rounds = slice.rounds();
        kernels.launch(
                "addBasePairs",
                pairThreads(slice.groups() << (rounds - 1)),
                pass.bases(),
                sorted,
                ends,
                pass.buckets(),
                rounds,
                slice.index(),
                slice.count(),
                sums);
        for (int left = rounds - 2; left >= 0; left--) {
            kernels.launch(
                    "addSumPairs",
                    pairThreads(slice.groups() << left),
                    sums,
                    left,
                    ends,
                    pass.buckets(),
                    rounds,
                    slice.index(),
                    slice.count(),
                    other);
            Region written = other;
            other = sums;
            sums = written;
        }
        return sums;
    }

    private long pairThreads(long pairs) {
        long wave = kernels.residentThreads("addSumPairs");
        return Math.clamp(pairs / wave / PAIRS_PER_INVERSION, 1, WAVES) * wave;
    }

    private Kernel sortKernel(String name) {
        return card.kernel("sort", name, SORT_THREADS);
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

    /** The two lists that the affine rounds over this many entries write. */
    private long sumBytes(long entries) {
        return listBytes(entries / 2) + listBytes(entries / 4);
    }

    private long listBytes(long points) {
        return Math.ceilDiv(points, 32) * 32 * kernels.affineBytes();
    }

    private static long stepEntries(GroupKernels kernels) {
        return (long) kernels.card().multiprocessors() * STEP_ENTRIES_EACH / (kernels.isG2() ? 3 : 1);
    }

    /** The most that a pass can grow to by padding. */
    private static long padded(Pass pass, int rounds) {
        return pass.entries() + Math.min(pass.entries(), pass.buckets()) * ((1L << rounds) - 1);
    }

    private static long mostPadded(long entries) {
        return entries * 3 / 2 + BINS;
    }
}
