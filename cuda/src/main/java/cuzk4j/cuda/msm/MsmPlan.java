package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Scalars.Chunk;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import java.util.ArrayList;
import java.util.List;

/**
 * The shape of one MSM: its chunks of bases, its windows and its buffers. Wide windows and long chunks both save
 * additions and both take memory, so {@link #choose} weighs them against the room that there is.
 *
 * @param chunks in order, the resident ones first
 * @param counts each chunk's full-size scalars, in one list
 * @param passEntries several windows are sorted together up to this many entries
 */
public record MsmPlan(Problem problem, List<Chunk> chunks, int[] counts, Windows windows, long passEntries) {
    private static final int FEWEST_WINDOWS = 11;
    private static final int MOST_WINDOWS = 64;
    /** The share of the room that may go to sorting more than one window at a time. */
    private static final int ROOM_PER_PASS_ENTRY = 128;

    /** A resident chunk needs no staging buffers, so the same room holds one that is so many times as long. */
    private static final int RESIDENT_LENGTHS = 8;

    /** The first {@code resident} of the bases are on the card, and the rest stream. */
    record Problem(GroupKernels kernels, AdditionCosts costs, Scalars scalars, int bases, int resident) {}

    /** The staging buffers come last, so that they lie beyond whatever used the room before. */
    record Buffers(
            Region digitBuckets,
            Region patternBuckets,
            Region scalars,
            BucketFiller filler,
            Region firstBad,
            Region staging) {}

    static MsmPlan choose(Problem problem, long room, Limits limits) {
        long passEntries = Math.min(limits.passEntries(), room / ROOM_PER_PASS_ENTRY);
        MsmPlan best = null;
        double lowestCost = Double.POSITIVE_INFINITY;
        long leastBytes = Long.MAX_VALUE;
        int all = Math.max(1, problem.bases());
        int parts = problem.scalars().leastChunks();
        int longest = Math.min(
                limits.passEntries(), parts > 1 ? Math.ceilDiv(all, parts) : Integer.highestOneBit(2 * all - 1));
        List<Chunk> longer = List.of();
        for (int length = longest; length >= Math.max(1, longest >> 10); length /= 2) {
            List<Chunk> chunks = cut(problem, (int) Math.min(longest, (long) length * RESIDENT_LENGTHS), length);
            if (chunks.equals(longer)) {
                continue;
            }
            longer = chunks;
            double costBefore = lowestCost;
            int[] counts = chunks.stream().mapToInt(problem.scalars()::count).toArray();
            for (int windows = FEWEST_WINDOWS; windows <= MOST_WINDOWS; windows++) {
                MsmPlan plan = new MsmPlan(problem, chunks, counts, new Windows(windows), passEntries);
                // Most plans lose even with ample memory, and need not be laid out.
                if (plan.cost(problem.costs()) < lowestCost) {
                    long bytes = plan.leastBytes();
                    leastBytes = Math.min(leastBytes, bytes);
                    double cost = bytes <= room ? plan.costWithExtra(room - bytes) : Double.POSITIVE_INFINITY;
                    if (cost < lowestCost) {
                        best = plan;
                        lowestCost = cost;
                    }
                }
            }
            if (best != null && lowestCost == costBefore) {
                break;
            }
        }
        if (best == null) {
            throw new InsufficientMemoryException("An MSM", leastBytes, room);
        }
        return best;
    }

    /** The room past which this plan gains nothing. */
    public long mostBytes() {
        return leastBytes() + BucketFiller.usefulExtraBytes(problem.kernels(), capacity());
    }

    /** Uses all of the room. */
    Buffers layOut(Region room) {
        long extra = (room.bytes() - leastBytes()) / BumpAllocator.ALIGNMENT * BumpAllocator.ALIGNMENT;
        return layOut(new BumpAllocator(room), extra);
    }

    /** The windows, of all lists, that one pass over a chunk of this many scalars takes. */
    int windowsPerPass(int count) {
        long byEntries = passEntries / Math.max(1, count);
        long byBuckets = EntrySort.MOST_BUCKETS >> (windows.width(0) - 1);
        return Math.clamp(Math.min(byEntries, byBuckets), 1, allWindows());
    }

    int allWindows() {
        return problem.scalars().lists() * windows.count();
    }

    BucketSums digitSums() {
        return new BucketSums(problem.kernels(), windows.firstUnit(allWindows()), windows.unitBits());
    }

    /** For one set of patterns. */
    BucketSums patternSums() {
        return new BucketSums(problem.kernels(), patternLists(), patternLists());
    }

    /** The lists' bits are divided among so many sets of patterns. */
    int patternSets() {
        return problem.scalars().hasBits() ? Math.ceilDiv(problem.scalars().lists(), Msm.PATTERN_LISTS) : 0;
    }

    /** The lists in each set. */
    int patternLists() {
        return Math.ceilDiv(problem.scalars().lists(), Math.max(1, patternSets()));
    }

    /** The buckets of each set. */
    int patterns() {
        return problem.scalars().hasBits() ? 1 << patternLists() : 0;
    }

    private long leastBytes() {
        return BumpAllocator.measure(room -> layOut(room, 0));
    }

    private Buffers layOut(BumpAllocator room, long extraBytes) {
        GroupKernels kernels = problem.kernels();
        int mostScalars = 0;
        int longestStreamed = 0;
        int streamed = 0;
        for (int i = 0; i < counts.length; i++) {
            mostScalars = Math.max(mostScalars, counts[i]);
            if (chunks.get(i).first() >= problem.resident()) {
                longestStreamed = Math.max(longestStreamed, chunks.get(i).count());
                streamed++;
            }
        }
        return new Buffers(
                room.take(windows.firstBucket(allWindows()) * kernels.bucketBytes()),
                room.take(kernels.bucketBytes() * patterns() * patternSets()),
                room.take(problem.scalars().bufferBytes(mostScalars)),
                new BucketFiller(kernels, problem.costs(), capacity(), extraBytes, room),
                room.take(Integer.BYTES),
                room.take(Math.min(2, streamed) * kernels.affineBytes() * longestStreamed));
    }

    private BucketFiller.Capacity capacity() {
        long entries = 1;
        long buckets = patterns();
        for (int i = 0; i < counts.length; i++) {
            long perPass = windowsPerPass(counts[i]);
            entries = Math.max(entries, perPass * counts[i]);
            entries = Math.max(entries, patterns() > 0 ? chunks.get(i).count() : 0);
            buckets = Math.max(buckets, perPass << (windows.width(0) - 1));
        }
        long spare = Math.max(digitSums().spareBytes(), patternSums().spareBytes());
        return new BucketFiller.Capacity(entries, buckets, spare);
    }

    private double costWithExtra(long bytes) {
        GroupKernels kernels = problem.kernels();
        return cost(problem.costs().within(kernels, BucketFiller.leastWorkBytes(kernels, capacity()) + bytes));
    }

    private double cost(AdditionCosts costs) {
        double buckets = (double) windows.firstBucket(allWindows());
        double cost = buckets * AdditionCosts.PER_BUCKET;
        for (int i = 0; i < counts.length; i++) {
            double passes = (double) allWindows() / windowsPerPass(counts[i]);
            double entries = (double) Math.min(counts[i], chunks.get(i).count())
                    * allWindows()
                    * problem.scalars().density();
            cost += passes * costs.pass(entries / passes, buckets / passes);
            cost += patterns() > 0 ? patternSets() * costs.pass(chunks.get(i).count(), patterns()) : 0;
        }
        return cost + exposedCopy();
    }

    /** Nothing hides the copy of the first streamed chunk unless a resident one comes before it. */
    private double exposedCopy() {
        int streamed = chunks.stream()
                .filter(chunk -> chunk.first() >= problem.resident())
                .mapToInt(Chunk::count)
                .findFirst()
                .orElse(0);
        return Math.max(0, streamed - problem.resident()) * AdditionCosts.PER_EXPOSED_BASE;
    }

    private static List<Chunk> cut(Problem problem, int residentLength, int length) {
        List<Chunk> chunks = new ArrayList<>();
        cutEvenly(0, problem.resident(), residentLength, chunks);
        cutEvenly(problem.resident(), problem.bases(), length, chunks);
        return chunks;
    }

    private static void cutEvenly(int first, int end, int length, List<Chunk> chunks) {
        int start = first;
        for (int left = Math.ceilDiv(end - first, length); left > 0; left--) {
            int count = Math.ceilDiv(end - start, left);
            chunks.add(new Chunk(start, count));
            start += count;
        }
    }
}
