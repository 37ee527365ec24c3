package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.CudaEvent;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Script;
import cuzk4j.cuda.task.Speeds;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import java.util.List;

/** Times one pass of an MSM with affine rounds and without, to find what {@link AdditionCosts} needs. */
public final class SpeedProbe {
    private static final int ROUNDS = 3;
    private static final int WINDOWS = 8;
    private static final int RUNS = 3;

    /** An affine addition has this much arithmetic, so any less is an error of the measurement. */
    private static final double LEAST_AFFINE = 5.3;

    private record Nanos(double sort, double additions) {}

    private final GroupKernels kernels;
    private final Region points;
    private final Scalars scalars;
    private final int count;
    private final Windows windows;
    private final int buckets;
    private final Region room;

    /** {@code values} has a random scalar for each point, and is overwritten. */
    public SpeedProbe(GroupKernels kernels, Region points, Region values, Region room) {
        this.kernels = kernels;
        this.points = points;
        this.room = room;
        scalars = new Scalars.Dense(values, 1);
        count = (int) (values.bytes() / Fr.BYTES);
        // About a hundred entries for each bucket, as in a full-size MSM.
        windows = new Windows(255 / Math.max(4, Integer.SIZE - Integer.numberOfLeadingZeros(count) - 7));
        buckets = (int) windows.firstBucket(WINDOWS);
    }

    /** The room that a probe of so many points should have. */
    public static long roomBytes(GroupKernels kernels, int count) {
        return AffineRounds.usefulBytes(kernels, (long) count * WINDOWS)
                + AffineRounds.leastBytes(kernels)
                + (64 << 20);
    }

    public Speeds measure() {
        scalars.prepare(kernels.card());
        Nanos plain = fastest(0);
        Nanos affine = fastest(ROUNDS);
        double entries = (double) count * WINDOWS;
        AdditionCosts model = AdditionCosts.of(kernels, Limits.DEFAULT);
        double multiplication = plain.additions() / model.withSpeeds(0, 0).pass(entries, buckets, 0);
        double besideAffine = model.withSpeeds(0, 0).pass(entries, buckets, ROUNDS);
        double affineAdditions = model.withSpeeds(1, 0).pass(entries, buckets, ROUNDS) - besideAffine;
        return new Speeds(
                Math.max(LEAST_AFFINE, (affine.additions() / multiplication - besideAffine) / affineAdditions),
                affine.sort() / multiplication / entries);
    }

    /** The fastest run is the one that other processes disturbed least. */
    private Nanos fastest(int rounds) {
        BumpAllocator allocator = new BumpAllocator(room);
        Region sums = allocator.take(buckets * kernels.bucketBytes());
        AdditionCosts costs = AdditionCosts.of(kernels, Limits.DEFAULT.withAffineRounds(rounds));
        BucketFiller.Capacity capacity = new BucketFiller.Capacity((long) count * WINDOWS, buckets, 0);
        long least = BumpAllocator.measure(unplaced -> new BucketFiller(kernels, costs, capacity, 0, unplaced));
        long extra = (allocator.rest().bytes() - least) / BumpAllocator.ALIGNMENT * BumpAllocator.ALIGNMENT;
        Scalars.Chunk all = new Scalars.Chunk(0, count);
        DigitSource digits = new DigitSource(kernels.card(), scalars, all, Region.NONE, windows, 0, WINDOWS);
        Script script = new Script();
        new BucketFiller(kernels, costs, capacity, extra, allocator)
                .add(
                        script,
                        TaskStage.MSM_H,
                        new BucketFiller.Pass(digits, capacity.entries(), 1, buckets, points, sums));

        List<Script.Step> steps = script.steps();
        Nanos best = new Nanos(Double.MAX_VALUE, Double.MAX_VALUE);
        for (int run = 0; run < RUNS; run++) {
            kernels.card().compute().fill(sums, 0);
            best = new Nanos(
                    Math.min(best.sort(), time(steps.subList(0, 1))),
                    Math.min(best.additions(), time(steps.subList(1, steps.size()))));
        }
        return best;
    }

    private double time(List<Script.Step> steps) {
        Stream stream = kernels.card().compute();
        try (CudaEvent start = new CudaEvent();
                CudaEvent end = new CudaEvent()) {
            stream.record(start);
            steps.forEach(step -> step.work().run());
            stream.record(end);
            end.await();
            return (double) end.nanosSince(start);
        }
    }
}
