package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.VariableSet;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/**
 * The scalars of a random test of a prepared key. For any r, with an element for each row, and any w, with one for each
 * variable:
 *
 * <pre>Σ r·G + Σ w·(L′ - L) = Σ x·H,  where  n·x = INTT(r + α·θ(B·w)) - k·INTT(C·w)</pre>
 *
 * <p>r and w have 63 bits, and are computed from their index. x comes in two parts, one after the other, so that the test
 * holds only one vector.
 */
public final class CheckScalars {
    /** The two terms of x. */
    public enum Part {
        ROWS_AND_B,
        C
    }

    private static final TaskStage STAGE = TaskStage.SETUP;
    private static final int GRAIN = 1 << 15;

    private final Circuit circuit;
    private final long rowSeed;
    private final long variableSeed;

    public CheckScalars(Circuit circuit, RandomGenerator random) {
        this.circuit = circuit;
        this.rowSeed = random.nextLong();
        this.variableSeed = random.nextLong();
    }

    public Fr ofRow(int row) {
        return draw(rowSeed, row);
    }

    public Fr ofVariable(int variable) {
        return draw(variableSeed, variable);
    }

    /** Computes one part of x into a shared arena, and returns what gives its elements. */
    public IntFunction<Fr> ofH(Part part, Workers workers, Arena arena, DoubleConsumer progress) {
        FrVector vector = LazyMemory.vector(1 << circuit.logDomain(), arena);
        try (Task<Part> task = new CpuTask<>(
                new CpuThreads(workers),
                CpuLane.unshared(),
                scratch -> new CpuTask.Plan<>(phases(part, vector, scratch), () -> part))) {
            while (!task.step()) {
                progress.accept(task.progress());
            }
        }
        Fr overSize = Fr.of(vector.size()).invert();
        Fr factor = part == Part.C ? overSize.negate() : overSize.square();
        return k -> vector.get(ReversedPowers.reverse(k, vector.size())).multiply(factor);
    }

    private List<Phase> phases(Part part, FrVector vector, Arena scratch) {
        Derivative theta = new Derivative(circuit.logDomain(), scratch);
        Products products = new Products(STAGE, circuit);
        List<Instance> instances = circuit.instances();
        Phase clearPadding = Phase.ranges(
                STAGE,
                vector.size() - circuit.rows(),
                GRAIN,
                1,
                (from, to) -> vector.segment()
                        .asSlice((long) (circuit.rows() + from) * Fr.BYTES, (long) (to - from) * Fr.BYTES)
                        .fill((byte) 0));
        List<Phase> phases = new ArrayList<>();
        phases.add(products.multiply(part == Part.C ? Template::c : Template::b, this::ofVariable, vector));
        if (part == Part.C) {
            phases.addAll(theta.interpolateToReversed(vector));
            phases.add(theta.timesIndex(vector));
        } else {
            phases.addAll(theta.apply(vector));
            phases.add(Phase.of(STAGE, circuit.rows(), instances.size(), i -> addToBitRows(vector, instances.get(i))));
            phases.add(clearPadding);
            phases.addAll(theta.interpolateToReversed(vector));
        }
        return phases;
    }

    /** From θ(B·w) to r + α·θ(B·w). */
    private void addToBitRows(FrVector vector, Instance instance) {
        VariableSet bitRows = circuit.bitRows(instance.template());
        for (int row = 0; row < circuit.template(instance).rows(); row++) {
            int i = instance.firstRow() + row;
            vector.set(i, bitRows.contains(row) ? ofRow(i).add(vector.get(i)) : ofRow(i));
        }
    }

    private static Fr draw(long seed, int index) {
        return Fr.of(new SplittableRandom(seed + index).nextLong() >>> 1);
    }
}
