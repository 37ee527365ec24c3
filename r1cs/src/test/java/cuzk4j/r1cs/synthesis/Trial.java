package cuzk4j.r1cs.synthesis;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Evaluator;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A gadget that was compiled and filled both ways, into dirty memory, with equal and satisfying results. */
record Trial<T>(Witness witness, T result) {
    static <T> Trial<T> of(Function<ConstraintSystem, T> gadget) {
        return of(1, gadget);
    }

    static <T> Trial<T> of(int inputs, Function<ConstraintSystem, T> gadget) {
        List<T> results = new ArrayList<>();
        Consumer<ConstraintSystem> synthesis = cs -> results.add(gadget.apply(cs));
        Circuit circuit = Recorder.compile(inputs, synthesis);
        Witness plain = dirtyWitness(circuit, 0x55);
        Witness fast = dirtyWitness(circuit, 0xff);
        PlainFiller.fill(plain, synthesis);
        FastFiller.fill(fast, Workers.common(), synthesis);

        assertThat(results).containsOnly(results.getFirst());
        assertThat(fast.bits().mismatch(plain.bits())).isEqualTo(-1);
        assertThat(fast.fields().mismatch(plain.fields())).isEqualTo(-1);
        assertThat(new Evaluator(fast).firstUnsatisfied()).isEmpty();
        return new Trial<>(fast, results.getFirst());
    }

    static Witness dirtyWitness(Circuit circuit, int dirt) {
        long[] memory = new long[(int) (Witness.bytes(circuit) / Long.BYTES)];
        return new Witness(circuit, MemorySegment.ofArray(memory).fill((byte) dirt));
    }

    Circuit circuit() {
        return witness.circuit();
    }

    Fr value(Wire wire) {
        return witness.value(wire.variable());
    }

    boolean value(Bit bit) {
        return witness.bit(bit.variable()) ^ bit.isNegated();
    }

    /** Every auxiliary variable after the gadget's free arguments is fixed by some row. */
    void assertPinnedAfter(int arguments) {
        assertPinned(IntStream.range(circuit().inputs() + arguments, circuit().variables()));
    }

    /** Changing any one of these variables breaks a row. */
    void assertPinned(IntStream variables) {
        Evaluator evaluator = new Evaluator(witness);
        variables.forEach(variable -> {
            Fr honest = witness.value(variable);
            witness.set(variable, Fr.ONE.subtract(honest));
            assertThat(evaluator.firstUnsatisfied())
                    .as("a row that variable %d breaks", variable)
                    .isPresent();
            witness.set(variable, honest);
        });
    }
}
