package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.circuit.Evaluation;
import cuzk4j.cuda.circuit.WitnessWindow;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.AdaptiveMsm;
import cuzk4j.cuda.msm.Scalars;
import cuzk4j.cuda.ntt.Domain;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Witness;
import java.util.List;
import java.util.function.Supplier;

/** One partition's quotient and its MSM, in two vectors. They start as a and b, and x ends as the MSM's scalars. */
record Quotient(Script script, Card card, Evaluation evaluation, Region x, Region y) {
    static Supplier<G1> write(Script script, CudaKey key, Witness witness, Region scratch) {
        Card card = key.card();
        Domain domain = key.tables().domain();
        BumpAllocator room = new BumpAllocator(scratch);
        Region x = room.take(domain.vectorBytes());
        Region afterX = room.rest();
        Region y = room.take(domain.vectorBytes());
        List<WitnessWindow> windows = key.witnessWindows(room.rest().bytes());
        Evaluation evaluation = new Evaluation(card, key.tables(), witness, windows, room);
        Region beforeMsm = scratch.first(scratch.bytes() - room.rest().bytes());
        Bases bases = key.bases().of(Query.H);
        Scalars.Dense scalars = new Scalars.Dense(x.first((long) Fr.BYTES * bases.count()), key.scalarShare());
        AdaptiveMsm msm = new AdaptiveMsm(card, key.limits(), bases, scalars, afterX);

        evaluation.factors(script, x, y);
        msm.prefetch(script, beforeMsm);
        Quotient quotient = new Quotient(script, card, evaluation, x, y);
        switch (domain) {
            case Domain.Plain plain -> quotient.onCoset(plain);
            case Domain.Prepared prepared -> quotient.onDomain(prepared);
        }
        msm.write(script);
        return () -> msm.result(G1.GROUP);
    }

    /** For a plain key: the coefficients of h = (a·b - c) / (x^n - 1), in six transforms. */
    private void onCoset(Domain.Plain domain) {
        for (Region factor : List.of(x, y)) {
            script.add(TaskStage.NTT, () -> domain.interpolate().run(card, factor));
            script.add(TaskStage.NTT, () -> domain.toCoset().run(card, factor));
        }
        script.add(TaskStage.NTT, () -> domain.fromCoset().runInverse(card, x, y, Region.NONE));
        evaluation.product(script, y);
        script.add(TaskStage.NTT, () -> {
            domain.interpolate().runInverse(card, y, Region.NONE, x);
            domain.interpolate().reverse(card, y, x);
        });
    }

    /** For a prepared key: s = θa·(b - β) + (a - α)·θb on each row, in four transforms. See docs/prepared-key.md. */
    private void onDomain(Domain.Prepared domain) {
        domain.differentiate(script, TaskStage.NTT, card, x);
        domain.differentiate(script, TaskStage.NTT, card, y);
        evaluation.productRule(script, x, y);
    }
}
