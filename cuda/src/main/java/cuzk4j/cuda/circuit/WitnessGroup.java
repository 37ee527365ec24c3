package cuzk4j.cuda.circuit;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Scalars;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.VariableSet;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;

/** Witnesses that share a pass over the bases. Their bits are on the card, and their field variables if they fit. */
public final class WitnessGroup {
    private final Circuit circuit;
    private final List<Witness> witnesses;
    private final int size;
    private final long bitBytes;
    private final long fieldBytes;
    private final boolean holdsFields;
    private final Region bits;
    private final Region fields;
    private final boolean unfinished;

    /** While the script is written: the variables that its steps so far upload. */
    private int brought;

    public WitnessGroup(Circuit circuit, List<Witness> witnesses, boolean holdsFields, BumpAllocator room) {
        this.circuit = circuit;
        this.witnesses = witnesses;
        unfinished = !isWritten(circuit.variables(), Duration.ZERO);
        size = witnesses.size();
        this.holdsFields = holdsFields;
        bitBytes = (long) Long.BYTES * VariableSet.wordsFor(circuit.variables());
        fieldBytes = fieldBytes(circuit);
        bits = room.take(bitBytes * size);
        fields = room.take(holdsFields ? fieldBytes * size : 0);
    }

    public static long fieldBytes(Circuit circuit) {
        return (long) Fr.BYTES * circuit.fields().size();
    }

    public int size() {
        return size;
    }

    boolean holdsFields() {
        return holdsFields;
    }

    /** Whether the script has yet to wait for witnesses that were still being written when it began. */
    boolean isArriving() {
        return unfinished && brought < circuit.variables();
    }

    /** Adds a step that uploads the variables below this one, as soon as they are written. */
    public void bring(Script script, Card card, int variable) {
        int first = brought;
        int end = unfinished ? planeBoundary(variable) : circuit.variables();
        if (end > first) {
            brought = end;
            Script.Gate gate = new Script.Gate(TaskStage.WITNESS_WAIT, timeout -> isWritten(end, timeout));
            script.addBrief(TaskStage.MSM_FIELDS, gate, () -> upload(card, first, end));
        }
    }

    /** The bits of the witnesses from this one on, each {@link #bitWords} 32-bit words after the last's. */
    Region bits(int witness) {
        return bits.from(witness * bitBytes);
    }

    long bitWords() {
        return bitBytes / Integer.BYTES;
    }

    Region fieldsOnCard(int witness) {
        return fields.slice(witness * fieldBytes, fieldBytes);
    }

    MemorySegment fieldsOnHost(int witness, BaseRange range) {
        return witnesses
                .get(witness)
                .fields()
                .asSlice((long) Fr.BYTES * range.firstField(), (long) Fr.BYTES * range.fields());
    }

    private boolean isWritten(int end, Duration timeout) {
        return witnesses.stream().allMatch(witness -> witness.watermark().await(end, timeout));
    }

    /** The first variable from this one on at which the field variables may be cut for recoding. */
    private int planeBoundary(int variable) {
        VariableSet set = circuit.fields();
        int rank = Math.ceilDiv(set.rank(variable), Scalars.PLANE) * Scalars.PLANE;
        return rank < set.size() ? set.select(rank) : circuit.variables();
    }

    /** A word of bits that is cut is uploaded again with the next range. */
    private void upload(Card card, int first, int end) {
        long firstBit = (long) Long.BYTES * (first / Long.SIZE);
        long bitLength = (long) Long.BYTES * VariableSet.wordsFor(end) - firstBit;
        BaseRange range = BaseRange.ofVariables(circuit, first, end - first);
        for (int i = 0; i < size; i++) {
            card.compute().upload(witnesses.get(i).bits().asSlice(firstBit, bitLength), bits(i).from(firstBit));
            if (holdsFields) {
                Region values =
                        fieldsOnCard(i).slice((long) Fr.BYTES * range.firstField(), (long) Fr.BYTES * range.fields());
                card.compute().upload(fieldsOnHost(i, range), values);
                Scalars.recode(card, values);
            }
        }
    }
}
