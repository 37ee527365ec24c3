package cuzk4j.cuda.prover;

import cuzk4j.cuda.circuit.Evaluation;
import cuzk4j.cuda.circuit.WitnessWindow;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Msm;
import cuzk4j.cuda.msm.Scalars;
import cuzk4j.cuda.ntt.Domain;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Query;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Witness;
import java.util.List;
import java.util.function.Supplier;

/** One partition's quotient h = (a·b - c) / (x^n - 1) and its MSM over H, in six transforms and two vectors. */
final class Quotient {
    private static final String NTT = "ntt";

    private Quotient() {}

    static Supplier<G1> write(Script script, CudaKey key, Witness witness, Region scratch) {
        Card card = key.card();
        Domain domain = key.tables().domain();
        Carver room = new Carver(scratch);
        Region x = room.take(domain.vectorBytes());
        Region afterX = room.rest();
        Region y = room.take(domain.vectorBytes());
        List<WitnessWindow> windows = key.witnessWindows(room.rest().bytes());
        Evaluation evaluation = new Evaluation(card, key.tables(), witness, windows, room);
        Region beforeMsm = scratch.first(scratch.bytes() - room.rest().bytes());
        Msm msm = new Msm(card, key.limits(), key.bases(Query.H), new Scalars.Dense(x), afterX);

        evaluation.factors(script, x, y);
        script.add(NTT, () -> msm.prefetch(beforeMsm));
        for (Region factor : List.of(x, y)) {
            script.add(NTT, () -> domain.interpolate().run(factor));
            script.add(NTT, () -> domain.toCoset().run(factor));
        }
        script.add(NTT, () -> domain.fromCoset().runInverse(x, y, Region.NONE));
        evaluation.product(script, y);
        script.add(NTT, () -> {
            domain.interpolate().runInverse(y, Region.NONE, x);
            domain.interpolate().reverse(y, x);
        });
        msm.write(script);
        return () -> msm.result(G1.GROUP, 0);
    }
}
