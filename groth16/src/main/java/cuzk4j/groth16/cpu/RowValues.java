package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.backend.UnsatisfiedException;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Evaluator;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A·w, B·w and C·w over the whole domain, which both forms of the quotient start from. */
record RowValues(Witness witness, FrVector a, FrVector b, FrVector c) {
    private static final TaskStage STAGE = TaskStage.EVALUATE;
    private static final int GRAIN = 1 << 13;
    private static final int NONE = Integer.MAX_VALUE;

    static RowValues allocate(Witness witness, Arena arena) {
        int size = 1 << witness.circuit().logDomain();
        return new RowValues(
                witness,
                LazyMemory.vector(size, arena),
                LazyMemory.vector(size, arena),
                LazyMemory.vector(size, arena));
    }

    /** They fill the vectors, and report the first broken row, whichever thread finds one first. */
    List<Phase> phases() {
        Circuit circuit = witness.circuit();
        Evaluator evaluator = new Evaluator(witness);
        List<Instance> instances = circuit.instances();
        Phase evaluate = Phase.of(
                STAGE,
                6L * circuit.rows(),
                instances.size(),
                i -> evaluator.evaluate(instances.get(i), a.segment(), b.segment(), c.segment()));
        AtomicInteger broken = new AtomicInteger(NONE);
        Phase compare = Phase.ranges(STAGE, circuit.constraints(), GRAIN, 2, (from, to) -> {
            for (int row = from; row < to; row++) {
                if (!a.get(row).multiply(b.get(row)).equals(c.get(row))) {
                    broken.accumulateAndGet(row, Math::min);
                    return;
                }
            }
        });
        return List.of(evaluate, compare, Phase.single(STAGE, () -> {
            if (broken.get() != NONE) {
                throw new UnsatisfiedException(broken.get());
            }
        }));
    }
}
