package cuzk4j.groth16.cpu;

import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.VariableSet;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/**
 * A prepared key from the trapdoor: the derivation of docs/prepared-key.md, on the points' discrete logarithms. G is
 * INTT(H) / n, V is θᵀG, U is θᵀ(α·G), and L′ - L is BᵀU - CᵀV.
 */
final class PreparedScalars {
    /** G, U, V and L′ - L. */
    static final int VECTORS = 4;

    private static final int GRAIN = 1 << 13;

    private final Circuit circuit;
    private final Trapdoor trapdoor;
    private final Derivative theta;
    private final FrVector g;
    private final FrVector u;
    private final FrVector minusV;
    private final FrVector shift;

    PreparedScalars(Circuit circuit, Trapdoor trapdoor, Arena arena) {
        this.circuit = circuit;
        this.trapdoor = trapdoor;
        int size = 1 << circuit.logDomain();
        theta = new Derivative(circuit.logDomain(), arena);
        g = LazyMemory.vector(size, arena);
        u = LazyMemory.vector(size, arena);
        minusV = LazyMemory.vector(size, arena);
        shift = LazyMemory.vector(circuit.variables(), arena);
    }

    List<Phase> phases(TaskStage stage) {
        int size = g.size();
        Fr vanishing = trapdoor.tau().pow(size).subtract(Fr.ONE);
        Fr scale = vanishing.multiply(
                trapdoor.delta().multiply(Fr.of(size).square()).invert());
        List<Instance> instances = circuit.instances();
        Products products = new Products(stage, circuit);

        List<Phase> phases = new ArrayList<>();
        phases.add(ReversedPowers.fill(stage, g, trapdoor.tau(), scale));
        phases.add(Phase.single(stage, () -> g.set(size - 1, Fr.ZERO)));
        phases.addAll(theta.interpolateFromReversed(g));
        phases.add(Phase.of(stage, circuit.rows(), instances.size(), i -> copyBitRows(instances.get(i))));
        phases.add(Phase.ranges(stage, size, GRAIN, 1, (from, to) -> {
            for (int i = from; i < to; i++) {
                minusV.subtract(i, minusV, i, g, i);
            }
        }));
        phases.addAll(theta.applyTransposed(u, minusV));
        phases.add(products.addTransposed(Template::b, u, shift));
        phases.add(products.addTransposed(Template::c, minusV, shift));
        return phases.stream().map(phase -> phase.in(stage)).toList();
    }

    Fr g(int row) {
        return g.get(row);
    }

    /** L′ - L, where an input's L counts as zero. */
    Fr shift(int variable) {
        return shift.get(variable);
    }

    private void copyBitRows(Instance instance) {
        VariableSet bitRows = circuit.bitRows(instance.template());
        for (int row = 0; row < circuit.template(instance).rows(); row++) {
            if (bitRows.contains(row)) {
                u.set(instance.firstRow() + row, g.get(instance.firstRow() + row));
            }
        }
    }
}
