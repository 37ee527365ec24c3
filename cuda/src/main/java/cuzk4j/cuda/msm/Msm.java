package cuzk4j.cuda.msm;

import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Scalars.Chunk;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.util.List;
import java.util.stream.Stream;

/**
 * Multi-scalar multiplication by Pippenger's method, of several lists of scalars over one pass of the bases. Chunks of
 * bases are added into buckets that last for the whole MSM. Where a chunk comes from is the {@link ChunkFeed}'s
 * concern alone.
 */
public final class Msm {
    /** Bit patterns cover at most so many lists, since each value of a pattern has a bucket. */
    public static final int PATTERN_LISTS = 16;

    private static final TaskStage BITS = TaskStage.MSM_BITS;

    private final Card card;
    private final Scalars scalars;
    private final TaskStage stage;
    private final MsmPlan plan;
    private final Windows windows;
    private final MsmPlan.Buffers buffers;
    private final BucketSums digitSums;
    private final List<BucketSums> patternSums;
    private final ChunkFeed feed;

    public Msm(Card card, Limits limits, Bases bases, Scalars scalars, Region room) {
        this.card = card;
        this.scalars = scalars;
        stage = bases.query() == Query.H ? TaskStage.MSM_H : TaskStage.MSM_FIELDS;
        plan = plan(card, limits, bases.query(), bases.count(), bases.residentCount(), scalars, room.bytes());
        windows = plan.windows();
        buffers = plan.layOut(room);
        digitSums = plan.digitSums();
        patternSums =
                Stream.generate(plan::patternSums).limit(plan.patternSets()).toList();
        feed = new ChunkFeed(plan.problem().kernels(), bases, plan.chunks(), buffers.staging(), buffers.firstBad());
    }

    public static MsmPlan plan(
            Card card, Limits limits, Query query, int bases, int resident, Scalars scalars, long room) {
        GroupKernels kernels = GroupKernels.of(card, query);
        AdditionCosts costs = AdditionCosts.of(kernels, limits);
        return MsmPlan.choose(new MsmPlan.Problem(kernels, costs, scalars, bases, resident), room, limits);
    }

    /** Sends for the first chunks early, if the staging buffers lie beyond memory that is still {@code inUse}. */
    void prefetch(Script script, Region inUse) {
        if (buffers.staging().address() >= inUse.address() + inUse.bytes()) {
            feed.request(script, stage);
        }
    }

    /** Gives up what {@link #prefetch} sent for. The card's later steps may use its buffers. */
    void abandon() {
        feed.cancel();
    }

    public void write(Script script) {
        feed.request(script, stage);
        script.addBrief(stage, () -> {
            scalars.prepare(card);
            card.compute().fill(buffers.digitBuckets(), 0);
            card.compute().fill(buffers.patternBuckets(), 0);
        });
        for (int i = 0; i < plan.chunks().size(); i++) {
            writeChunk(script, i);
        }
        Region spare = buffers.filler().spare();
        for (int i = 0; i < patternSums.size(); i++) {
            int set = i;
            script.add(BITS, () -> patternSums.get(set).sumPatterns(patternBuckets(set), spare));
        }
        script.add(stage, () -> {
            digitSums.sumDigits(buffers.digitBuckets(), spare);
            feed.check();
        });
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
        int each = plan.patternLists();
        return scalars.hasBits() ? sum.add(patternSums.get(list / each).plain(group, list % each)) : sum;
    }

    private void writeChunk(Script script, int index) {
        Chunk chunk = plan.chunks().get(index);
        scalars.bring(script, chunk);
        Region points = feed.take(script, stage, chunk);
        BucketFiller filler = buffers.filler();
        for (int set = 0; set < patternSums.size(); set++) {
            int first = set * plan.patternLists();
            int lists = Math.min(plan.patternLists(), scalars.lists() - first);
            EntrySort.Source patterns =
                    filler.stored(chunk.count(), entries -> scalars.writePatterns(chunk, first, lists, entries));
            filler.add(
                    script,
                    BITS,
                    new BucketFiller.Pass(patterns, chunk.count(), 1, plan.patterns(), points, patternBuckets(set)));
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
        long bucketBytes = plan.problem().kernels().bucketBytes();
        BucketFiller.Pass pass = new BucketFiller.Pass(
                new DigitSource(card, scalars, chunk, buffers.scalars(), windows, first, end),
                (long) count * (end - first),
                Math.min(1, (double) chunk.count() / count) * scalars.density(),
                Math.toIntExact(windows.firstBucket(end) - firstBucket),
                points,
                buffers.digitBuckets().from(firstBucket * bucketBytes));
        buffers.filler().add(script, stage, pass);
    }

    private Region patternBuckets(int set) {
        return buffers.patternBuckets().from(plan.problem().kernels().bucketBytes() * plan.patterns() * set);
    }

    private static <P extends Point<P>> P doubled(P point, int times) {
        P result = point;
        for (int i = 0; i < times; i++) {
            result = result.twice();
        }
        return result;
    }
}
