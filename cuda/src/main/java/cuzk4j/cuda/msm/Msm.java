package cuzk4j.cuda.msm;

import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Scalars.Chunk;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Query;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;

/**
 * Multi-scalar multiplication by Pippenger's method, of several lists of scalars over one pass of the bases. Chunks of
 * bases are added into buckets that last for the whole MSM. A streamed chunk is copied while the one before it is
 * worked on; a resident one needs no copy, and is otherwise the same.
 */
public final class Msm {
    private static final String BITS = "msm-bits";

    private final Card card;
    private final Bases bases;
    private final Scalars scalars;
    private final String stage;
    private final MsmPlan plan;
    private final Windows windows;
    private final MsmPlan.Buffers buffers;
    private final BucketSums digitSums;
    private final BucketSums patternSums;
    private int copiesQueued;

    public Msm(Card card, Limits limits, Bases bases, Scalars scalars, Region room) {
        this.card = card;
        this.bases = bases;
        this.scalars = scalars;
        stage = bases.query() == Query.H ? "msm-h" : "msm-fields";
        plan = plan(card, limits, bases.query(), bases.count(), bases.residentCount(), scalars, room.bytes());
        windows = plan.windows();
        buffers = plan.layOut(room);
        digitSums = plan.digitSums();
        patternSums = plan.patternSums();
    }

    public static MsmPlan plan(
            Card card, Limits limits, Query query, int bases, int resident, Scalars scalars, long room) {
        GroupKernels kernels = GroupKernels.of(card, query);
        AdditionCosts costs = AdditionCosts.of(kernels, limits);
        return MsmPlan.choose(new MsmPlan.Problem(kernels, costs, scalars, bases, resident), room, limits);
    }

    /** Starts copying the first chunk early, if the staging buffers lie beyond memory that is still {@code inUse}. */
    public void prefetch(Region inUse) {
        if (buffers.staging().address() >= inUse.address() + inUse.bytes()) {
            queueCopies(1);
        }
    }

    public void write(Script script) {
        script.add(stage, () -> {
            queueCopies(1);
            card.compute().fill(buffers.digitBuckets(), 0);
            card.compute().fill(buffers.patternBuckets(), 0);
        });
        for (int i = 0; i < plan.chunks().size(); i++) {
            writeChunk(script, i);
        }
        Region spare = buffers.filler().spare();
        if (scalars.hasBits()) {
            script.add(BITS, () -> patternSums.sumPatterns(buffers.patternBuckets(), spare));
        }
        script.add(stage, () -> digitSums.sumDigits(buffers.digitBuckets(), spare));
    }

    /** Combines the windows of one list, on the host, after the script has run. */
    public <P extends Point<P>> P result(Group<P> group, int list) {
        P sum = group.infinity();
        for (int window = windows.count() - 1; window >= 0; window--) {
            int unit = windows.firstUnit(list * windows.count() + window);
            if (window < windows.wide()) {
                // The buckets of a wide window's second unit all weigh one unit's width more.
                sum = doubled(sum, windows.width(window) - windows.unitBits()).add(digitSums.plain(group, unit + 1));
                sum = doubled(sum, windows.unitBits()).add(digitSums.weighted(group, unit + 1));
            } else {
                sum = doubled(sum, windows.width(window));
            }
            sum = sum.add(digitSums.weighted(group, unit));
        }
        return scalars.hasBits() ? sum.add(patternSums.plain(group, list)) : sum;
    }

    private void writeChunk(Script script, int index) {
        Chunk chunk = plan.chunks().get(index);
        Region points = place(index);
        script.add(stage, () -> {
            card.compute().waitFor(card.copy());
            queueCopies(index + 2);
        });
        BucketFiller filler = buffers.filler();
        if (scalars.hasBits()) {
            script.add(BITS, () -> scalars.writePatterns(chunk, filler.entries(0)));
            filler.add(
                    script,
                    BITS,
                    new BucketFiller.Pass(chunk.count(), 1, plan.patterns(), points, buffers.patternBuckets()));
        }
        int count = plan.counts()[index];
        int perPass = plan.windowsPerPass(count);
        for (int first = 0; count > 0 && first < plan.allWindows(); first += perPass) {
            writePass(script, chunk, count, points, first, Math.min(first + perPass, plan.allWindows()));
        }
    }

    /** Adds windows {@code first} to {@code end}, counted across all lists. */
    private void writePass(Script script, Chunk chunk, int count, Region points, int first, int end) {
        long firstBucket = windows.firstBucket(first);
        script.add(stage, () -> {
            for (int window = first; window < end; window = nextList(window)) {
                Scalars.Digits digits = scalars.digits(window / windows.count(), chunk, buffers.scalars());
                int own = window % windows.count();
                card.compute()
                        .launch(
                                card.kernel("entries", "digitEntries", 256),
                                count,
                                digits.values(),
                                digits.baseOf(),
                                count,
                                windows.bits(),
                                windows.wide(),
                                own,
                                own + Math.min(end, nextList(window)) - window,
                                windows.firstBucket(window) - firstBucket,
                                buffers.filler().entries((long) count * (window - first)));
            }
        });
        long bucketBytes = plan.problem().kernels().bucketBytes();
        BucketFiller.Pass pass = new BucketFiller.Pass(
                (long) count * (end - first),
                Math.min(1, (double) chunk.count() / count),
                Math.toIntExact(windows.firstBucket(end) - firstBucket),
                points,
                buffers.digitBuckets().from(firstBucket * bucketBytes));
        buffers.filler().add(script, stage, pass);
    }

    private int nextList(int window) {
        return (window / windows.count() + 1) * windows.count();
    }

    /** Queues the copies of the first {@code chunks} chunks, behind all work that may still read their buffers. */
    private void queueCopies(int chunks) {
        for (; copiesQueued < Math.min(chunks, plan.chunks().size()); copiesQueued++) {
            Chunk chunk = plan.chunks().get(copiesQueued);
            if (chunk.first() >= bases.residentCount()) {
                card.copy().waitFor(card.compute());
                bases.stream(chunk.first(), chunk.count(), card.copy(), place(copiesQueued));
            }
        }
    }

    /** Where a chunk's bases are while it is worked on. Streamed chunks take the two staging buffers in turn. */
    private Region place(int index) {
        Chunk chunk = plan.chunks().get(index);
        long half = buffers.staging().bytes() / 2;
        return chunk.first() < bases.residentCount()
                ? bases.resident(chunk.first(), chunk.count())
                : buffers.staging().slice(index % 2 * half, half);
    }

    private static <P extends Point<P>> P doubled(P point, int times) {
        P result = point;
        for (int i = 0; i < times; i++) {
            result = result.twice();
        }
        return result;
    }
}
