package cuzk4j.cuda.plan;

import cuzk4j.cuda.bases.KeyBases;
import cuzk4j.cuda.circuit.CardCircuit;
import cuzk4j.cuda.circuit.Evaluation;
import cuzk4j.cuda.circuit.WitnessWindow;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.setup.SeededBases;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import java.util.List;

/**
 * What one key asks of a card.
 *
 * @param tableBytes the compiled circuit and the tables of its transforms, which must be on the card
 * @param leastScratch below this it cannot run
 * @param vectorBytes one value for each row of the domain
 * @param queryBytes the bases of H, L, A and B
 */
public record MemoryNeeds(long tableBytes, long leastScratch, long vectorBytes, List<Long> queryBytes) {
    /** Enough for MSMs of any length, if slow ones. */
    private static final long LEAST_MSM_BYTES = 160 << 20;

    /** A key that is made from a seed needs some more scratch for that. */
    public static MemoryNeeds of(Limits limits, Circuit circuit, boolean prepared, boolean seeded) {
        long vector = BumpAllocator.aligned((long) Fr.BYTES << circuit.logDomain());
        long evaluation = vector + Evaluation.bytes(circuit, WitnessWindow.split(circuit, limits.witnessBytes()));
        long proving = vector + Math.max(evaluation, LEAST_MSM_BYTES);
        long setup = seeded ? SeededBases.scratchBytes(limits, circuit, prepared) : 0;
        return new MemoryNeeds(
                CardCircuit.bytes(circuit, prepared) + KeyBases.CHECK_BYTES,
                CardMemory.rounded(Math.max(proving, setup)),
                vector,
                Query.PROVING.stream()
                        .map(query -> query.bytes(circuit, prepared))
                        .toList());
    }

    /** The same circuit, for a set-up that keeps no bases. */
    public MemoryNeeds withoutBases() {
        return new MemoryNeeds(tableBytes, leastScratch, vectorBytes, List.of(0L));
    }

    /** With this, an MSM has room for the windows that suit it. */
    long goodScratch() {
        return CardMemory.rounded(leastScratch + vectorBytes);
    }

    /** More than this gains next to nothing. */
    long bestScratch() {
        return CardMemory.rounded(leastScratch + vectorBytes * 13 / 4);
    }

    long quotientBytes() {
        return queryBytes.getFirst();
    }

    public long baseBytes() {
        return queryBytes.stream().mapToLong(Long::longValue).sum();
    }

    /** The longest run of whole slabs, from the start of H, that fits into so many bytes. */
    long wholeSlabs(long bytes, long slabBytes) {
        long taken = 0;
        for (long query : queryBytes) {
            if (query > bytes - taken) {
                return taken + (bytes - taken) / slabBytes * slabBytes;
            }
            taken += query;
        }
        return taken;
    }
}
