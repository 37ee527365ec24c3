package cuzk4j.r1cs.synthesis;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.math.poseidon.Poseidon;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.VariableSet;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/**
 * Fills a witness with the same values as {@link PlainFiller}, but runs SHA-256 a word at a time, copies Poseidon's
 * trace, and gives each of the circuit's final parts a filler of its own. The witness is its only store of values.
 */
public final class FastFiller extends Numbering {
    private record Preimage(Poseidon hash, List<Fr> inputs) {}

    private final Witness witness;
    private final Workers workers;
    private final MemorySegment elements;
    private final VariableSet fields;
    private final BitWriter bits;
    private final AtomicBoolean allEqual;

    /** The element at which the trace of each hash so far starts. */
    private final Map<Preimage, Integer> traces = new HashMap<>();

    private long[] trace = {};
    private int nextElement;

    private FastFiller(Witness witness, Workers workers, AtomicBoolean allEqual, int firstInput, int firstVariable) {
        super(firstInput, firstVariable);
        this.witness = witness;
        this.workers = workers;
        this.allEqual = allEqual;
        this.elements = witness.fields();
        this.fields = witness.circuit().fields();
        this.bits = new BitWriter(witness.bits());
        this.nextElement = fields.rank(firstVariable);
    }

    /**
     * Overwrites all of a witness, whose circuit must have been recorded from the same code.
     *
     * @return whether both sides of every {@link #equate} were equal, as a computed root and the given one should be
     */
    public static boolean fill(Witness witness, Workers workers, Consumer<ConstraintSystem> synthesis) {
        witness.bits().fill((byte) 0);
        witness.set(0, Fr.ONE);
        Circuit circuit = witness.circuit();
        FastFiller filler = new FastFiller(witness, workers, new AtomicBoolean(true), 1, circuit.inputs());
        synthesis.accept(filler);
        filler.expect(circuit.inputs(), circuit.variables());
        witness.watermark().advance(circuit.variables());
        return filler.allEqual.get();
    }

    @Override
    public Wire allocate(Supplier<Fr> value) {
        value.get().store(elements, nextElement);
        return claim(1);
    }

    @Override
    public Wire allocateInput(Supplier<Fr> value) {
        value.get().store(elements, nextInput);
        return super.allocateInput(value);
    }

    @Override
    public Bit allocateBit(BooleanSupplier value) {
        bits.start(nextVariable);
        bits.append(value.getAsBoolean() ? 1 : 0, 1);
        bits.finish();
        return super.allocateBit(value);
    }

    @Override
    public Fr valueOf(Wire wire) {
        return witness.value(wire.variable());
    }

    @Override
    public boolean valueOf(Bit bit) {
        return witness.bit(bit.variable()) ^ bit.isNegated();
    }

    @Override
    public Bits bits(int count, Supplier<long[]> limbs) {
        long[] number = limbs.get();
        int first = nextVariable;
        bits.start(first);
        for (int done = 0; done < count; done += Long.SIZE) {
            bits.appendLowest(number[done / Long.SIZE], count - done);
        }
        nextVariable = bits.finish();
        return Bits.range(first, count);
    }

    @Override
    public void equate(Wire left, Wire right) {
        if (!valueOf(left).equals(valueOf(right))) {
            allEqual.set(false);
        }
    }

    @Override
    public Wire pick(Bit condition, Wire ifTrue, Wire ifFalse) {
        copyElements(fields.rank((valueOf(condition) ? ifTrue : ifFalse).variable()), nextElement, 1);
        return claim(1);
    }

    /** Paths in one tree meet near its root, so a hash that this filler has made before is copied. */
    @Override
    public Wire poseidon(Poseidon hash, List<Wire> inputs) {
        List<Fr> values = new ArrayList<>(inputs.size());
        for (Wire input : inputs) {
            values.add(valueOf(input));
        }
        Integer earlier = traces.putIfAbsent(new Preimage(hash, values), nextElement);
        if (earlier == null) {
            writeTrace(hash, values);
        } else {
            copyElements(earlier, nextElement, hash.variables());
        }
        return claim(hash.variables());
    }

    private void writeTrace(Poseidon hash, List<Fr> inputs) {
        int inputLongs = hash.arity() * Numbers.LIMBS;
        int traceLongs = hash.variables() * Numbers.LIMBS;
        if (trace.length < inputLongs + traceLongs) {
            trace = new long[inputLongs + traceLongs];
        }
        for (int i = 0; i < hash.arity(); i++) {
            inputs.get(i).store(trace, i);
        }
        hash.trace(trace, 0, trace, hash.arity());
        MemorySegment.copy(trace, inputLongs, elements, JAVA_LONG, offset(nextElement), traceLongs);
    }

    @Override
    public Bits compress(Bits stateAndBlock) {
        int[] input = new int[stateAndBlock.length() / Integer.SIZE];
        for (int i = 0; i < stateAndBlock.length(); i++) {
            input[i / Integer.SIZE] |= (valueOf(stateAndBlock.get(i)) ? 1 : 0) << ~i;
        }
        BlockLayout layout = BlockLayout.of(stateAndBlock);
        int before = nextVariable - 1;
        bits.start(nextVariable);
        Sha256Gadget.compress(new WordValues(layout, bits), input);
        nextVariable = bits.finish();
        return layout.state().rename(variable -> before + variable);
    }

    /**
     * The parts share out equally what is left of the circuit, which tells where each one starts. The witness's watermark
     * follows them.
     */
    @Override
    public void finishWith(int count, int distinct, ObjIntConsumer<ConstraintSystem> part) {
        int inputs = (witness.circuit().inputs() - nextInput) / count;
        int variables = (witness.circuit().variables() - nextVariable) / count;
        BitSet written = new BitSet(count);
        IntConsumer report = i -> witness.watermark().advance(nextVariable + leadingAfter(written, i) * variables);
        workers.forEach(distinct, i -> {
            FastFiller filler = ahead(i * inputs, i * variables);
            part.accept(filler, i);
            filler.expect(nextInput + (i + 1) * inputs, nextVariable + (i + 1) * variables);
            report.accept(i);
        });
        FastFiller last = ahead((distinct - 1) * inputs, (distinct - 1) * variables);
        workers.forEach(count - distinct, i -> {
            ahead((distinct + i) * inputs, (distinct + i) * variables).copy(last, inputs, variables);
            report.accept(distinct + i);
        });
        nextInput += count * inputs;
        nextVariable += count * variables;
    }

    /** Marks a part as written, and counts the parts before the first that is not. */
    private static int leadingAfter(BitSet written, int part) {
        synchronized (written) {
            written.set(part);
            return written.nextClearBit(0);
        }
    }

    private FastFiller ahead(int inputs, int variables) {
        return new FastFiller(witness, workers, allEqual, nextInput + inputs, nextVariable + variables);
    }

    /** Copies the values that start where {@code source} stands. */
    private void copy(FastFiller source, int inputs, int variables) {
        copyElements(source.nextInput, nextInput, inputs);
        copyElements(source.nextElement, nextElement, fields.rank(nextVariable + variables) - nextElement);
        bits.start(nextVariable);
        bits.appendCopy(source.nextVariable, variables);
        bits.finish();
    }

    private void copyElements(int from, int to, int count) {
        MemorySegment.copy(elements, offset(from), elements, offset(to), offset(count));
    }

    /** Moves past field variables that have been written, and gives the last. */
    private Wire claim(int count) {
        nextElement += count;
        nextVariable += count;
        return new Wire(nextVariable - 1);
    }

    private static long offset(int element) {
        return (long) element * Fr.BYTES;
    }
}
