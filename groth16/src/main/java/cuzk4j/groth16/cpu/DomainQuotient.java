package cuzk4j.groth16.cpu;

import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.VariableSet;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/**
 * The scalars for a prepared key's G, in four transforms: s = θa·b + (a - α)·θb on each row. docs/prepared-key.md
 * derives them.
 */
final class DomainQuotient {
    private static final int GRAIN = 1 << 15;

    private final Circuit circuit;
    private final RowValues values;
    private final Derivative theta;

    /** It takes the place of c, which is done with once the rows are checked. */
    private final FrVector thetaA;

    private final FrVector thetaB;

    DomainQuotient(Witness witness, Arena arena) {
        circuit = witness.circuit();
        values = RowValues.allocate(witness, arena);
        theta = new Derivative(circuit.logDomain(), arena);
        thetaA = values.c();
        thetaB = LazyMemory.vector(thetaA.size(), arena);
    }

    /** After the phases: s as plain numbers, by row. */
    FrVector scalars() {
        return values.a();
    }

    List<Phase> phases() {
        List<Phase> phases = new ArrayList<>(values.phases());
        phases.add(copy(values.a(), thetaA));
        phases.add(copy(values.b(), thetaB));
        phases.addAll(theta.apply(thetaA, thetaB));
        List<Instance> instances = circuit.instances();
        phases.add(Phase.of(Transform.STAGE, 4L * circuit.rows(), instances.size(), i -> combine(instances.get(i))));
        return phases;
    }

    private static Phase copy(FrVector source, FrVector target) {
        return Phase.ranges(Transform.STAGE, source.size(), GRAIN, 1, (from, to) -> {
            long start = (long) from * Fr.BYTES;
            target.segment().asSlice(start).copyFrom(source.segment().asSlice(start, (long) (to - from) * Fr.BYTES));
        });
    }

    private void combine(Instance instance) {
        VariableSet bitRows = circuit.bitRows(instance.template());
        FrVector a = values.a();
        try (Arena arena = Arena.ofConfined()) {
            FrVector one = FrVector.of(arena, Fr.ONE);
            FrVector toPlain = FrVector.of(arena, BoothWindows.TO_PLAIN);
            for (int row = 0; row < circuit.template(instance).rows(); row++) {
                int i = instance.firstRow() + row;
                if (bitRows.contains(row)) {
                    a.subtract(i, a, i, one, 0);
                }
                a.multiply(i, a, i, thetaB, i);
                thetaA.multiply(i, thetaA, i, values.b(), i);
                a.add(i, a, i, thetaA, i);
                a.multiply(i, a, i, toPlain, 0);
            }
        }
    }
}
