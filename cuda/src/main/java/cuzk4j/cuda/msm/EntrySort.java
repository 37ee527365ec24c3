package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Kernel;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;

/** Sorts entries by bucket, into runs of base indexes that are padded for the affine rounds. See {@code sort.cu}. */
final class EntrySort {
    static final int ENTRY_BYTES = 8;
    /** Two levels reach this many buckets. */
    static final int MOST_BUCKETS = 1 << 24;

    /** The entries that one block takes. */
    private static final int TILE = 8192;
    /** The bins of one level, and the counts that one block scans. */
    private static final int BINS = 4096;
    /** The threads that pad one run. */
    private static final int PAD_THREADS = 8;

    /** Where entries come from. The first level reads them twice, and bins them by their buckets without {@code shift} bits. */
    interface Source {
        void count(int shift, Region counts);

        void scatter(int shift, Region cursors, Region out);
    }

    private final Card card;
    private final Stream stream;
    private final Region coarseEnds;
    private final Region blockTotals;
    private final Region ends;
    private final Region sorted;

    /** Leaves room for padding, of at most half the entries. */
    EntrySort(Card card, long mostEntries, long mostBuckets, BumpAllocator room) {
        this.card = card;
        stream = card.compute();
        coarseEnds = room.take((long) Integer.BYTES * BINS);
        blockTotals = room.take((long) Integer.BYTES * BINS);
        ends = room.take(Integer.BYTES * mostBuckets);
        sorted = room.take(Integer.BYTES
                * (mostEntries + Math.min(mostEntries / 2, mostBuckets << AdditionCosts.MOST_ROUNDS) + BINS));
    }

    /** The memory that holds this many entries, and their copy between the two levels. */
    static long workBytes(long entries) {
        return 2 * BumpAllocator.aligned(ENTRY_BYTES * entries);
    }

    /** The most indexes that fit, padding included. */
    long capacity() {
        return sorted.bytes() / Integer.BYTES;
    }

    Region sorted() {
        return sorted;
    }

    /** Where each bucket's run ends, before its padding. */
    Region ends() {
        return ends;
    }

    static long tiles(long entries) {
        return Math.ceilDiv(entries, TILE);
    }

    /** Entries that lie at the start of the work memory, where {@code write} queues them. */
    Source stored(Region work, long count, Runnable write) {
        return new Source() {
            @Override
            public void count(int shift, Region counts) {
                write.run();
                stream.launchBlocks(
                        card.kernel("countEntries"), tiles(count), work, count, Region.NONE, shift, 0, counts);
            }

            @Override
            public void scatter(int shift, Region cursors, Region out) {
                stream.launchBlocks(card.kernel("scatterEntries"), tiles(count), work, count, shift, cursors, out);
            }
        };
    }

    /** Sorts at most {@code count} entries, and pads each run to a multiple of 2^rounds. */
    void sort(Source source, Region work, long count, int buckets, int rounds) {
        // The first level moves twice the bytes, so it gets fewer bins and with them longer runs of writes.
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(buckets - 1);
        int shift = Math.min((bits + 3) / 2, Integer.numberOfTrailingZeros(BINS));
        int bins = ((buckets - 1) >> shift) + 1;
        Region entries = work.from(workBytes(count) / 2);
        stream.fill(coarseEnds, 0);
        source.count(shift, coarseEnds);
        scan(coarseEnds, bins, 0);
        source.scatter(shift, coarseEnds, entries);

        long tiles = tiles(count);
        Region kept = coarseEnds.from((bins - 1L) * Integer.BYTES);
        stream.fill(ends.first((long) Integer.BYTES * buckets), 0);
        stream.launchBlocks(card.kernel("countEntries"), tiles, entries, count, kept, 0, shift, ends);
        scan(ends, buckets, rounds);
        stream.launchBlocks(card.kernel("scatterBases"), tiles, entries, count, kept, shift, ends, sorted);
        if (rounds > 0) {
            stream.launch(card.kernel("padRuns"), (long) PAD_THREADS * buckets, ends, buckets, rounds, sorted);
        }
    }

    /** Turns counts into the starts of their padded runs. */
    private void scan(Region counts, int length, int rounds) {
        Kernel scanBlocks = card.kernel("scanBlocks");
        int blocks = Math.ceilDiv(length, BINS);
        stream.launchBlocks(scanBlocks, blocks, counts, length, rounds, blockTotals);
        if (blocks > 1) {
            stream.launchBlocks(scanBlocks, 1, blockTotals, blocks, 0, Region.NONE);
            stream.launch(card.kernel("addBlockStarts"), length, counts, length, blockTotals);
        }
    }
}
