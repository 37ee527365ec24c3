package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Speeds;
import java.util.OptionalInt;

/**
 * What the parts of an MSM cost on one card and in one group, counted in that group's field multiplications. The
 * planner only compares these, so they need not be exact; the constants were fitted on an H100, and a
 * calibration replaces the two that depend on memory.
 *
 * @param affine a batched affine addition: its arithmetic, or more where memory cannot keep up
 * @param perEntry making and sorting one entry
 * @param perRound the inversions and the launch of one affine round
 * @param shareEntries the entries that a thread takes through all affine rounds at once
 */
record AdditionCosts(double affine, double perEntry, double perRound, double shareEntries, OptionalInt fixedRounds) {
    /** Clearing a bucket, and the two full additions that sum it. */
    static final double PER_BUCKET = 32;

    /** Waiting for one base to cross the bus. */
    static final double PER_EXPOSED_BASE = 40;

    static final int MOST_ROUNDS = 6;
    private static final double MIXED = 9.5;
    private static final double AFFINE_ARITHMETIC = 5.9;
    private static final double INVERSION = 40;
    /** A block's inversion and its waits, for each thread. */
    private static final double PER_BATCH = 20;
    /** Finding that a place of a padded run has no pair, or copying its single point. */
    private static final double PER_GAP = 0.2;
    /** Loading and storing a bucket. */
    private static final double PER_VISIT = 2;
    /** The bandwidth, in bytes for each multiprocessor and cycle, that G1's affine additions need at full speed. */
    private static final double AFFINE_BANDWIDTH = 14.5;

    static AdditionCosts of(GroupKernels kernels, Limits limits) {
        // A multiplication in G2 takes over three times as long, on twice the bytes.
        double slowness = kernels.isG2() ? 3.3 : 1;
        double bandwidth = AFFINE_BANDWIDTH * (kernels.isG2() ? 2 : 1) / slowness;
        double affine =
                AFFINE_ARITHMETIC * Math.max(1, bandwidth / kernels.card().bytesPerCycle());
        double perRound = 2 * INVERSION * kernels.residentThreads("addPairs") / slowness;
        Speeds speeds = limits.speeds().getOrDefault(kernels.group(), new Speeds(affine, 0.75 / slowness));
        return new AdditionCosts(
                speeds.affine(), speeds.perEntry(), perRound, AffineRounds.SHARE_ENTRIES, limits.affineRounds());
    }

    AdditionCosts withSpeeds(double affineCost, double entryCost) {
        return new AdditionCosts(affineCost, entryCost, perRound, shareEntries, fixedRounds);
    }

    /** With so much memory for the affine rounds. Little makes their shares short. */
    AdditionCosts within(GroupKernels kernels, long workBytes) {
        return new AdditionCosts(
                affine, perEntry, perRound, AffineRounds.shareEntries(kernels, workBytes), fixedRounds);
    }

    /** The number of affine rounds that makes a pass cheapest. */
    int rounds(double entries, double buckets) {
        int best = 0;
        for (int rounds = 1; rounds <= MOST_ROUNDS; rounds++) {
            if (pass(entries, buckets, rounds) < pass(entries, buckets, best)) {
                best = rounds;
            }
        }
        return fixedRounds.orElse(best);
    }

    /** Sorting entries and adding them into buckets. */
    double pass(double entries, double buckets) {
        return pass(entries, buckets, rounds(entries, buckets));
    }

    double pass(double entries, double buckets, int rounds) {
        double visited = -buckets * Math.expm1(-entries / buckets);
        int width = 1 << rounds;
        double groups = Math.max(visited, (entries + visited * (width - 1) / 2) / width);
        double padded = groups * width;
        return entries * perEntry
                + (entries - groups) * affine
                + (padded - entries) * PER_GAP
                + padded / shareEntries * rounds * PER_BATCH
                + groups * MIXED
                + visited * PER_VISIT
                + (rounds + 1) * perRound;
    }
}
