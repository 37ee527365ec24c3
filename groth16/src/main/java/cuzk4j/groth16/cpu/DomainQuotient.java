package cuzk4j.groth16.cpu;

import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/**
 * The scalars for a prepared key's G, in four transforms: s = θa·(b - β) + (a - α)·θb on each row.
 * docs/prepared-key.md derives them.
 */
final class DomainQuotient {
    private static final int GRAIN = 1 << 15;

    private final Circuit circuit;
    private final Centre centre;
    private final RowValues values;
    private final Derivative theta;

    /** It takes the place of c, which is done with once the rows are checked. */
    private final FrVector thetaA;

    private final FrVector thetaB;

    DomainQuotient(Witness witness, Centre centre, Arena arena) {
        this.centre = centre;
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
        phases.add(Phase.ranges(Transform.STAGE, circuit.rows(), GRAIN, 4, this::combine));
        return phases;
    }

    private static Phase copy(FrVector source, FrVector target) {
        return Phase.ranges(Transform.STAGE, source.size(), GRAIN, 1, (from, to) -> {
            long start = (long) from * Fr.BYTES;
            target.segment().asSlice(start).copyFrom(source.segment().asSlice(start, (long) (to - from) * Fr.BYTES));
        });
    }

    private void combine(int from, int to) {
        FrVector a = values.a();
        FrVector b = values.b();
        try (Arena arena = Arena.ofConfined()) {
            FrVector toPlain = FrVector.of(arena, BoothWindows.TO_PLAIN);
            centre.forEach(from, to, (offset, row) -> {
                a.set(row, a.get(row).subtract(offset.alpha()));
                b.set(row, b.get(row).subtract(offset.beta()));
                a.multiply(row, a, row, thetaB, row);
                b.multiply(row, b, row, thetaA, row);
                a.add(row, a, row, b, row);
                a.multiply(row, a, row, toPlain, 0);
            });
        }
    }
}
