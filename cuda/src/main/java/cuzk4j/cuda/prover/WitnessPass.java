package cuzk4j.cuda.prover;

import cuzk4j.cuda.circuit.WitnessGroup;
import cuzk4j.cuda.circuit.WitnessScalars;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Msm;
import cuzk4j.cuda.msm.Scalars;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The MSMs of a group of witnesses over L, A and B. Each base is read once for the whole group, and a base whose
 * variable is a bit is added once, to the bucket of that bit's pattern across the group.
 */
final class WitnessPass {
    private WitnessPass() {}

    /** Only bits gain from sharing a pass, up to the witnesses that one pattern covers. */
    static int maxGroup(Circuit circuit, boolean readsFile) {
        if (circuit.fields().size() >= circuit.variables() / 8) {
            return 1;
        }
        return readsFile ? ProvingKey.MAX_GROUP : Msm.PATTERN_LISTS;
    }

    static Supplier<List<WitnessSums>> write(Script script, CudaKey key, List<Witness> witnesses, Region scratch) {
        Circuit circuit = key.circuit();
        BumpAllocator room = new BumpAllocator(scratch);
        boolean fits = key.limits().wholeWitness()
                && WitnessGroup.fieldBytes(circuit) * witnesses.size() <= scratch.bytes() / 3;
        WitnessGroup group = new WitnessGroup(circuit, witnesses, fits, room);

        Function<Query, Msm> write = query -> {
            Scalars scalars = new WitnessScalars(key.card(), key.tables(), query, group);
            Msm msm = new Msm(key.card(), key.limits(), key.bases().of(query), scalars, room.rest());
            msm.write(script);
            return msm;
        };
        // B takes longest, so it hides most of the writing of a witness that is not yet whole.
        Msm b = write.apply(Query.B_G2);
        group.bring(script, key.card(), circuit.variables());
        Msm l = write.apply(Query.L);
        Msm a = write.apply(Query.A);
        return () -> IntStream.range(0, group.size())
                .mapToObj(i -> new WitnessSums(a.result(G1.GROUP, i), b.result(G2.GROUP, i), l.result(G1.GROUP, i)))
                .toList();
    }
}
