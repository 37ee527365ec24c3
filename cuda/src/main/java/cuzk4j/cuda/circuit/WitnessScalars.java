package cuzk4j.cuda.circuit;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Scalars;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import org.jspecify.annotations.Nullable;

/** A group of witnesses as the scalars of L, A or B. */
public final class WitnessScalars implements Scalars {
    private final Card card;
    private final CardCircuit tables;
    private final Query query;
    private final WitnessGroup group;
    private @Nullable Chunk mapped;
    private int uploadedList = -1;

    public WitnessScalars(Card card, CardCircuit tables, Query query, WitnessGroup group) {
        this.card = card;
        this.tables = tables;
        this.query = query;
        this.group = group;
    }

    @Override
    public void bring(Script script, Chunk chunk) {
        group.bring(script, card, range(chunk).endVariable());
    }

    @Override
    public int leastChunks() {
        return group.isArriving() ? ProvingKey.FOLLOWING_PARTS : 1;
    }

    @Override
    public int lists() {
        return group.size();
    }

    /** A circuit of nearly all field variables still takes the pass over bits, but finds little to add in it. */
    @Override
    public boolean hasBits() {
        Circuit circuit = tables.circuit();
        return circuit.fields().size() < circuit.variables();
    }

    @Override
    public double density() {
        return 1;
    }

    @Override
    public int count(Chunk chunk) {
        return range(chunk).fields();
    }

    @Override
    public long bufferBytes(int count) {
        return baseOfBytes(count) + (group.holdsFields() ? 0 : (long) Fr.BYTES * count);
    }

    @Override
    public Digits digits(int list, Chunk chunk, Region buffer) {
        BaseRange range = range(chunk);
        if (!chunk.equals(mapped)) {
            launch("fieldBases", range, tables.fields(), range.firstField(), buffer);
            mapped = chunk;
            uploadedList = -1;
        }
        if (group.holdsFields()) {
            return new Digits(group.fieldsOnCard(list), range.firstField(), buffer);
        }
        Region values = buffer.slice(baseOfBytes(range.fields()), (long) Fr.BYTES * range.fields());
        if (list != uploadedList) {
            card.compute().upload(group.fieldsOnHost(list, range), values);
            Scalars.recode(card, values);
            uploadedList = list;
        }
        return new Digits(values, 0, buffer);
    }

    @Override
    public void writePatterns(Chunk chunk, int firstList, int lists, Region entries) {
        launch("patternEntries", range(chunk), group.bits(firstList), group.bitWords(), lists, entries);
    }

    private void launch(String kernel, BaseRange range, Object... more) {
        Object[] arguments = range.kernelArguments(tables.members(query), more);
        card.launch(kernel, range.variables(), arguments);
    }

    private BaseRange range(Chunk chunk) {
        return BaseRange.of(tables.circuit(), query, chunk.first(), chunk.count());
    }

    private static long baseOfBytes(int count) {
        return BumpAllocator.aligned((long) Integer.BYTES * count);
    }
}
