package cuzk4j.cuda.bench;

import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Msm;
import cuzk4j.cuda.msm.Scalars;
import cuzk4j.cuda.ntt.Domain;
import cuzk4j.cuda.ntt.Ntt;
import cuzk4j.cuda.setup.GeneratorTable;
import cuzk4j.cuda.setup.Powers;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Script;
import cuzk4j.cuda.task.ScriptedTask;
import cuzk4j.cuda.task.Workspace;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Times the MSM and the NTT alone, on data that is already on the card. Inputs are geometric sequences with random
 * ratios: they look random to the kernels, yet the right answers have closed forms, and every run is checked.
 */
public final class KernelBenchmark implements AutoCloseable {
    /** What the largest circuits give an MSM on a card with room to spare. */
    private static final long AMPLE_BYTES = 17L << 30;

    private final Card card;
    private final CardMemory memory;
    private final Workspace workspace;
    private final Powers powers;
    private final Random random = new Random(1);

    KernelBenchmark(int ordinal) {
        card = new Card(ordinal);
        memory = new CardMemory(card, new CudaOptions(0, 256 << 20));
        workspace = new Workspace(card, memory, Lane.BULK);
        powers = new Powers(memory.allocate(2 * Fr.BYTES));
    }

    /** MSMs in G1 of 2^logSize full-size scalars, from the first launch to the point on the host, after a warm-up. */
    public static List<Duration> msm(int ordinal, int logSize, int runs) {
        try (KernelBenchmark benchmark = new KernelBenchmark(ordinal)) {
            return benchmark.msm(Query.H, Query.H.group(), logSize, runs, Limits.DEFAULT);
        }
    }

    /** Coset transforms of 2^logSize coefficients in bit-reversed order, as the prover runs them, after a warm-up. */
    public static List<Duration> ntt(int ordinal, int logSize, int runs) {
        try (KernelBenchmark benchmark = new KernelBenchmark(ordinal)) {
            return benchmark.ntt(logSize, runs);
        }
    }

    @Override
    public void close() {
        memory.close();
        card.close();
    }

    <P extends Point<P>> List<Duration> msm(Query query, Group<P> group, int logSize, int runs, Limits limits) {
        int count = 1 << logSize;
        Region scalars = memory.allocate((long) Fr.BYTES * count);
        Fr baseRatio = Fr.random(random);
        Bases bases = multiplesOfGenerator(query, baseRatio, logSize, scalars);
        Scalars dense = new Scalars.Dense(scalars, 1);
        long room = Math.min(memory.available(), AMPLE_BYTES);
        workspace.resize(Math.min(
                room, Msm.plan(card, limits, query, count, count, dense, room).mostBytes()));
        return repeat(runs, () -> {
            Fr ratio = Fr.random(random);
            powers.fill(card, ratio, ratio, count, scalars);
            Fr both = ratio.multiply(baseRatio);
            P expected = group.generator().multiply(both.multiply(geometricSum(both, count)));
            return time(expected, script -> {
                Msm msm = new Msm(card, limits, bases, dense, workspace.scratch());
                msm.write(script);
                return () -> msm.result(group, 0);
            });
        });
    }

    List<Duration> ntt(int logSize, int runs) {
        int count = 1 << logSize;
        BumpAllocator tables =
                new BumpAllocator(memory.allocate(BumpAllocator.measure(room -> Domain.Plain.layOut(logSize, room))));
        Ntt ntt = Domain.Plain.layOut(logSize, tables).toCoset();
        ntt.prepare(card);
        Region coefficients = memory.allocate((long) Fr.BYTES * count);
        Region values = memory.allocate((long) Fr.BYTES * count);
        return repeat(runs, () -> {
            Fr ratio = Fr.random(random);
            powers.fill(card, Fr.ONE, ratio, count, coefficients);
            ntt.reverse(card, coefficients, values);
            int probe = random.nextInt(count);
            Fr point = Fr.GENERATOR.multiply(Fr.rootOfUnity(logSize).pow(probe));
            return time(geometricSum(ratio.multiply(point), count), script -> {
                script.add(TaskStage.NTT, () -> ntt.run(card, values));
                return () -> Fr.load(card.compute().read(values.slice((long) Fr.BYTES * probe, Fr.BYTES)), 0);
            });
        });
    }

    private Bases multiplesOfGenerator(Query query, Fr ratio, int logSize, Region scalars) {
        int count = 1 << logSize;
        GroupKernels kernels = GroupKernels.of(card, query);
        Region points = memory.allocate(kernels.affineBytes() * count);
        Region tableMemory =
                memory.allocate(BumpAllocator.measure(room -> new GeneratorTable(kernels.group(), logSize, room)));
        GeneratorTable table = new GeneratorTable(kernels.group(), logSize, new BumpAllocator(tableMemory));
        table.prepare(card);
        powers.fill(card, ratio, ratio, count, scalars);
        table.multiply(card, scalars, count, points);
        card.compute().synchronize();
        memory.release(tableMemory);
        return Bases.allResident(card, query, points);
    }

    private <T> Duration time(T expected, Function<Script, Supplier<T>> author) {
        card.compute().synchronize();
        long start = System.nanoTime();
        Task<T> task = new ScriptedTask<>(workspace, author);
        T result = task.run();
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        if (!expected.equals(result)) {
            throw new DeviceException("The card computed " + result + " instead of " + expected, false);
        }
        return elapsed;
    }

    private static List<Duration> repeat(int runs, Supplier<Duration> run) {
        List<Duration> times = new ArrayList<>();
        for (int i = 0; i <= runs; i++) {
            times.add(run.get());
        }
        return times.subList(1, times.size());
    }

    /** 1 + ratio + ratio^2 + ..., with {@code count} terms. */
    private static Fr geometricSum(Fr ratio, int count) {
        return ratio.pow(count).subtract(Fr.ONE).multiply(ratio.subtract(Fr.ONE).invert());
    }
}
