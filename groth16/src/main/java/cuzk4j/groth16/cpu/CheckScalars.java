package cuzk4j.groth16.cpu;

import cuzk4j.groth16.Shift;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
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
 * <pre>Σ r·G + Σ w·(L′ - L) = Σ x·H,  where  n·x = INTT(r + β·θ(A·w) + α·θ(B·w)) - k·INTT(C·w)</pre>
 *
 * <p>r and w have 63 bits, and are computed from their index. x comes in parts, one after the other, so that the test
 * holds only one vector. Each {@link Shift} has a part, and r goes with that of B.
 */
public final class CheckScalars {
    private static final TaskStage STAGE = TaskStage.SETUP;
    private static final int GRAIN = 1 << 15;

    private final Circuit circuit;
    private final Centre centre;
    private final long rowSeed;
    private final long variableSeed;

    public CheckScalars(Circuit circuit, Centre centre, RandomGenerator random) {
        this.circuit = circuit;
        this.centre = centre;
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
    public IntFunction<Fr> ofH(Shift part, Workers workers, Arena arena, DoubleConsumer progress) {
        FrVector vector = LazyMemory.vector(1 << circuit.logDomain(), arena);
        try (Task<Shift> task = new CpuTask<>(
                new CpuThreads(workers),
                CpuLane.unshared(),
                scratch -> new CpuTask.Plan<>(phases(part, vector, scratch), () -> part))) {
            while (!task.step()) {
                progress.accept(task.progress());
            }
        }
        Fr overSize = Fr.of(vector.size()).invert();
        Fr factor = part == Shift.C ? overSize.negate() : overSize.square();
        return k -> vector.get(ReversedPowers.reverse(k, vector.size())).multiply(factor);
    }

    private List<Phase> phases(Shift part, FrVector vector, Arena scratch) {
        Derivative theta = new Derivative(circuit.logDomain(), scratch);
        Products products = new Products(STAGE, circuit);
        List<Phase> phases = new ArrayList<>();
        phases.add(products.multiply(part::matrix, this::ofVariable, vector));
        if (part == Shift.C) {
            phases.addAll(theta.interpolateToReversed(vector));
            phases.add(theta.timesIndex(vector));
        } else {
            phases.addAll(theta.apply(vector));
            phases.add(Phase.ranges(STAGE, vector.size(), GRAIN, 1, (from, to) -> weigh(part, vector, from, to)));
            phases.addAll(theta.interpolateToReversed(vector));
        }
        return phases;
    }

    /** From θ(A·w) to β·θ(A·w), or from θ(B·w) to r + α·θ(B·w). */
    private void weigh(Shift part, FrVector vector, int from, int to) {
        centre.forEach(from, to, (offset, row) -> {
            Fr term = vector.get(row).multiply(part.factor(offset));
            vector.set(row, part == Shift.B && row < circuit.rows() ? term.add(ofRow(row)) : term);
        });
    }

    private static Fr draw(long seed, int index) {
        return Fr.of(new SplittableRandom(seed + index).nextLong() >>> 1);
    }
}
