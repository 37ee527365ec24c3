package cuzk4j.groth16.prepare;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.groth16.prepare.WorkFolder.Journal;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.support.FilePaths;
import cuzk4j.support.ParallelLoop;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Makes the prepared key of one parameter file, or checks one. Failures of files are {@link ParameterException}s. */
public final class Preparation {
    /** The last stage of every run. */
    public static final String CHECK = "check";

    private static final double CHECK_WEIGHT = 0.5;

    /** When a check runs alone, its plain side takes this share of the time. */
    private static final double PLAIN_SHARE = 0.8;

    /** Each thread holds up to 50 MiB of points, so their number bounds the host's memory. */
    private static final int MOST_THREADS = 16;

    /** Hears how far a run has come. Calls do not overlap, but may come from any thread. */
    @FunctionalInterface
    public interface Listener {
        /**
         * Tells of a finished piece of work.
         *
         * @param ofStage from 0 to 1. The first call for a stage comes as it begins, and the last has exactly 1
         * @param ofAll from 0 to 1, by a rough estimate of the time
         */
        void progress(String stage, double ofStage, double ofAll);
    }

    private final Circuit circuit;
    private final ParameterFile original;
    private final PointArithmetic arithmetic;
    private final Workers workers;
    private final ToLongFunction<Path> freeBytes;

    /** The original and the arithmetic stay the caller's to close. */
    public Preparation(Circuit circuit, ParameterFile original, PointArithmetic arithmetic, Workers workers) {
        this(circuit, original, arithmetic, workers, DiskRoom::freeBytes);
    }

    Preparation(
            Circuit circuit,
            ParameterFile original,
            PointArithmetic arithmetic,
            Workers workers,
            ToLongFunction<Path> freeBytes) {
        this.freeBytes = freeBytes;
        this.circuit = circuit;
        this.original = original;
        this.arithmetic = arithmetic;
        this.workers = (count, body) -> {
            ParallelLoop loop = new ParallelLoop(count, body, () -> false);
            workers.forEach(Math.min(count, MOST_THREADS), _ -> loop.work());
            loop.await();
        };
    }

    /**
     * Derives the key, checks it, and only then gives it its name. It goes on where an interrupted run stopped.
     *
     * @param workParent where the folder of work files goes
     * @param restart whether to throw away what an interrupted run left
     */
    public void run(Path target, Path workParent, boolean restart, Listener listener) {
        try (WorkFolder work = new WorkFolder(workParent, target, original.verifyingKey())) {
            Optional<Journal> earlier = restart ? Optional.empty() : work.resume();
            if (earlier.isEmpty()) {
                work.clear();
            }
            DiskRoom room = new DiskRoom(circuit, FilePaths.directoryOf(target), workParent, freeBytes);
            Journal done = earlier.orElseGet(() -> new Journal(room.holdsG(), 0));
            room.require(done.keepsG(), PreparedWriter.draftOf(target).toFile().length(), work.bytes());
            RandomCheck check = new RandomCheck(circuit, KeyFormat.NEWEST.centre(circuit), original, arithmetic);
            try (PreparedWriter draft = new PreparedWriter(target, circuit, original.verifyingKey());
                    EarlySum plainSide = new EarlySum(check)) {
                double before = derive(work, draft, done, listener);
                listener.progress(CHECK, 0, before);
                draft.finish(workers);
                G1 preparedSide = check.preparedSide(
                        draft.path(), workers, part -> listener.progress(CHECK, part, before + (1 - before) * part));
                if (!preparedSide.equals(plainSide.await())) {
                    work.clear();
                    throw new ParameterException(
                            "The derived key does not match the original, so it was deleted. A work file was damaged, or "
                                    + arithmetic.name() + " computes wrongly (" + original.path() + ")");
                }
                listener.progress(CHECK, 1, 1);
                draft.commit();
            }
            work.clear();
        }
    }

    /** Fails unless a file, such as a copy from another host, is whole and is this original's prepared key. */
    public void check(Path prepared, Listener listener) {
        listener.progress(CHECK, 0, 0);
        PreparedFile.requireIntact(prepared, original.verifyingKey(), workers);
        KeyFormat format = PreparedFile.inspect(prepared, original.verifyingKey());
        RandomCheck check = new RandomCheck(circuit, format.centre(circuit), original, arithmetic);
        DoubleConsumer progress = part -> listener.progress(CHECK, part, part);
        G1 plainSide = check.plainSide(workers, part -> progress.accept(PLAIN_SHARE * part));
        G1 preparedSide =
                check.preparedSide(prepared, workers, part -> progress.accept(PLAIN_SHARE + (1 - PLAIN_SHARE) * part));
        progress.accept(1);
        if (!preparedSide.equals(plainSide)) {
            throw ParameterException.in(prepared, "is wrong: its points do not follow from the original's");
        }
    }

    /** Runs what is not done, and returns the share of the whole time that comes before the check. */
    private double derive(WorkFolder work, PreparedWriter draft, Journal done, Listener listener) {
        try (Derivation derivation =
                new Derivation(circuit, original, arithmetic, workers, work.path(), draft, done.keepsG())) {
            double total = CHECK_WEIGHT
                    + derivation.entries().stream()
                            .mapToDouble(Derivation.Entry::weight)
                            .sum();
            int unitsBefore = 0;
            double weightBefore = 0;
            for (Derivation.Entry entry : derivation.entries()) {
                Step step = entry.step();
                int start = unitsBefore;
                double base = weightBefore;
                IntConsumer report = units -> {
                    double part = (double) units / step.units();
                    listener.progress(entry.name(), part, (base + part * entry.weight()) / total);
                };
                int first = Math.clamp((long) done.units() - start, 0, step.units());
                IntStream.range(0, first).forEach(step::release);
                if (first < step.units()) {
                    report.accept(first);
                    step.run(first, unit -> {
                        original.requireUnchanged();
                        work.record(new Journal(done.keepsG(), start + unit + 1));
                        step.release(unit);
                        report.accept(unit + 1);
                    });
                }
                unitsBefore += step.units();
                weightBefore += entry.weight();
            }
            return weightBefore / total;
        }
    }
}
