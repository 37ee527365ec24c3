package cuzk4j.groth16.cpu;

import cuzk4j.groth16.Shift;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/**
 * A prepared key from the trapdoor: the derivation of docs/prepared-key.md, on the points' discrete logarithms. G is
 * INTT(H) / n, and L′ - L is the sum of the {@link Shift}s.
 */
final class PreparedScalars {
    /** G, one shift's vector, and L′ - L. */
    static final int VECTORS = 3;

    private static final int GRAIN = 1 << 13;

    private final Circuit circuit;
    private final Centre centre;
    private final Trapdoor trapdoor;
    private final Derivative theta;
    private final FrVector g;
    private final FrVector weights;
    private final FrVector shift;

    PreparedScalars(Circuit circuit, Centre centre, Trapdoor trapdoor, Arena arena) {
        this.circuit = circuit;
        this.centre = centre;
        this.trapdoor = trapdoor;
        int size = 1 << circuit.logDomain();
        theta = new Derivative(circuit.logDomain(), arena);
        g = LazyMemory.vector(size, arena);
        weights = LazyMemory.vector(size, arena);
        shift = LazyMemory.vector(circuit.variables(), arena);
    }

    List<Phase> phases(TaskStage stage) {
        int size = g.size();
        Fr vanishing = trapdoor.tau().pow(size).subtract(Fr.ONE);
        Fr scale = vanishing.multiply(
                trapdoor.delta().multiply(Fr.of(size).square()).invert());
        Products products = new Products(stage, circuit);

        List<Phase> phases = new ArrayList<>();
        phases.add(ReversedPowers.fill(stage, g, trapdoor.tau(), scale));
        phases.add(Phase.single(stage, () -> g.set(size - 1, Fr.ZERO)));
        phases.addAll(theta.interpolateFromReversed(g));
        for (Shift term : Shift.of(centre)) {
            phases.add(Phase.ranges(stage, size, GRAIN, 1, (from, to) -> weigh(term, from, to)));
            phases.addAll(theta.applyTransposed(weights));
            phases.add(products.addTransposed(term::matrix, weights, shift));
        }
        return phases.stream().map(phase -> phase.in(stage)).toList();
    }

    Fr g(int row) {
        return g.get(row);
    }

    /** L′ - L, where an input's L counts as zero. */
    Fr shift(int variable) {
        return shift.get(variable);
    }

    private void weigh(Shift term, int from, int to) {
        centre.forEach(from, to, (offset, row) -> weights.set(row, g.get(row).multiply(term.factor(offset))));
    }
}
