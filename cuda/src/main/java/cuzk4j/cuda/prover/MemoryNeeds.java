package cuzk4j.cuda.prover;

import cuzk4j.cuda.circuit.CardCircuit;
import cuzk4j.cuda.circuit.Evaluation;
import cuzk4j.cuda.circuit.WitnessGroup;
import cuzk4j.cuda.circuit.WitnessScalars;
import cuzk4j.cuda.circuit.WitnessWindow;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Msm;
import cuzk4j.cuda.msm.MsmPlan;
import cuzk4j.cuda.msm.Scalars;
import cuzk4j.cuda.setup.SeededBases;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import java.util.List;

/**
 * What a circuit asks of a card beside room for its bases.
 *
 * @param windows how its witness is uploaded in the least scratch
 * @param leastScratch below this it cannot run
 * @param goodScratch below this, scratch gains more than resident bases do
 * @param bestScratch above this, scratch gains nothing
 */
public record MemoryNeeds(
        Circuit circuit,
        long tableBytes,
        List<WitnessWindow> windows,
        long leastScratch,
        long goodScratch,
        long bestScratch) {
    /** Enough for MSMs of any length, if slow ones. */
    private static final long LEAST_MSM_BYTES = 160 << 20;
    /** The MSMs of the largest circuits gain next to nothing from more. */
    public static final long AMPLE_MSM_BYTES = 17L << 30;

    public static MemoryNeeds of(Card card, Limits limits, Circuit circuit) {
        long vector = Carver.aligned((long) Fr.BYTES << circuit.logDomain());
        List<WitnessWindow> windows = WitnessWindow.split(circuit, limits.witnessBytes());
        long evaluation = 2 * vector + Evaluation.bytes(circuit, windows);
        long setup = SeededBases.scratchBytes(card, limits, circuit, vector);
        long best = Math.max(Math.max(evaluation, setup), bestForProving(card, limits, circuit, vector));
        long least = Math.max(Math.max(evaluation, setup), Math.min(best, vector + LEAST_MSM_BYTES));
        return new MemoryNeeds(
                circuit,
                CardCircuit.bytes(card, circuit),
                windows,
                CardMemory.rounded(least),
                CardMemory.rounded(least + (best - least) / 2),
                CardMemory.rounded(best));
    }

    private static long bestForProving(Card card, Limits limits, Circuit circuit, long vector) {
        long best = 2 * vector + Evaluation.bytes(circuit, List.of(WitnessWindow.whole(circuit)));
        best = Math.max(best, vector + msmBytes(card, limits, circuit, Query.H, new Scalars.Dense(Region.NONE)));
        Carver unplaced = new Carver(new Region(0, Long.MAX_VALUE));
        WitnessGroup group = new WitnessGroup(circuit, List.of(), WitnessPass.maxGroup(circuit), true, unplaced);
        long groupBytes = unplaced.rest().address();
        CardCircuit tables = new CardCircuit(card, circuit, unplaced);
        for (Query query : WitnessPass.QUERIES) {
            Scalars scalars = new WitnessScalars(card, tables, query, group);
            best = Math.max(best, groupBytes + msmBytes(card, limits, circuit, query, scalars));
        }
        return best;
    }

    private static long msmBytes(Card card, Limits limits, Circuit circuit, Query query, Scalars scalars) {
        int bases = query.size(circuit);
        MsmPlan plan = Msm.plan(card, limits, query, bases, bases, scalars, AMPLE_MSM_BYTES);
        return Math.min(plan.mostBytes(), AMPLE_MSM_BYTES);
    }
}
