package cuzk4j.r1cs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.math.Fr;
import java.lang.foreign.MemorySegment;

/**
 * The values of a circuit's variables: bits packed, and field elements in a side array.
 *
 * <p>It is a view of memory that the caller owns and reuses, so whatever fills it must overwrite every byte.
 */
public final class Witness implements Assignment {
    private final Circuit circuit;
    private final MemorySegment fields;
    private final MemorySegment bits;
    private final Watermark watermark;

    /** Views the first {@link #bytes} of {@code memory}, which must be aligned to 8 bytes. */
    public Witness(Circuit circuit, MemorySegment memory) {
        this(circuit, memory, Watermark.WHOLE);
    }

    /** A view of a witness that may be read while it is written. */
    public Witness(Circuit circuit, MemorySegment memory, Watermark watermark) {
        this.circuit = circuit;
        this.watermark = watermark;
        this.fields = memory.asSlice(0, fieldBytes(circuit));
        this.bits = memory.asSlice(fieldBytes(circuit), bitBytes(circuit));
    }

    /** How much memory a witness of this circuit takes. */
    public static long bytes(Circuit circuit) {
        return fieldBytes(circuit) + bitBytes(circuit);
    }

    public Circuit circuit() {
        return circuit;
    }

    public Watermark watermark() {
        return watermark;
    }

    /** Field elements in Montgomery form. Variable v is element {@code circuit().fields().rank(v)}. */
    public MemorySegment fields() {
        return fields;
    }

    /** Variable v is bit v % 64 of long v / 64. The places of field variables and the padding are zero. */
    public MemorySegment bits() {
        return bits;
    }

    @Override
    public Fr value(int variable) {
        if (circuit.fields().contains(variable)) {
            return Fr.load(fields, circuit.fields().rank(variable));
        }
        return bit(variable) ? Fr.ONE : Fr.ZERO;
    }

    /** Sets one variable. Neighbours share a word, so only one thread at a time may call this. */
    @Override
    public void set(int variable, Fr value) {
        boolean field = circuit.fields().contains(variable);
        if (field) {
            value.store(fields, circuit.fields().rank(variable));
        } else if (!value.isZero() && !value.equals(Fr.ONE)) {
            throw new IllegalArgumentException("variable " + variable + " is a bit, and cannot hold " + value);
        }
        long others = bits.getAtIndex(JAVA_LONG, variable >>> 6) & ~(1L << variable);
        bits.setAtIndex(JAVA_LONG, variable >>> 6, field || value.isZero() ? others : others | 1L << variable);
    }

    /** The value of a variable that is stored as a bit. It is false for the others. */
    @Override
    public boolean bit(int variable) {
        return (bits.getAtIndex(JAVA_LONG, variable >>> 6) >>> variable & 1) != 0;
    }

    private static long fieldBytes(Circuit circuit) {
        return (long) circuit.fields().size() * Fr.BYTES;
    }

    private static long bitBytes(Circuit circuit) {
        return (long) VariableSet.wordsFor(circuit.variables()) * Long.BYTES;
    }
}
