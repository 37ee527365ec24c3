package cuzk4j.cuda.circuit;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.cuda.msm.Scalars;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.VariableSet;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Witnesses that share a pass over the bases. Their bits are on the card, and their field variables if they fit. */
public final class WitnessGroup {
    private final List<Witness> witnesses;
    private final int size;
    private final long bitBytes;
    private final long fieldBytes;
    private final boolean holdsFields;
    private final Region bits;
    private final Region fields;

    public WitnessGroup(Circuit circuit, List<Witness> witnesses, boolean holdsFields, Carver room) {
        this.witnesses = witnesses;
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

    public void upload(Card card) {
        Stream stream = card.compute();
        for (int i = 0; i < size; i++) {
            stream.upload(witnesses.get(i).bits().asSlice(0, bitBytes), bits.from(i * bitBytes));
            if (holdsFields) {
                stream.upload(witnesses.get(i).fields().asSlice(0, fieldBytes), fieldsOnCard(i));
                Scalars.recode(card, fieldsOnCard(i));
            }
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
}
