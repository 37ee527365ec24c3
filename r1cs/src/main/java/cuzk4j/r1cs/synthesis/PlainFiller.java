package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.Assignment;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Fills a witness gadget by gadget and a variable at a time. This is slow, and defines what the values are. */
public final class PlainFiller extends Numbering {
    private final Assignment values;

    PlainFiller(Assignment values, int firstVariable) {
        super(1, firstVariable);
        this.values = values;
    }

    /** Overwrites all of a witness, whose circuit must have been recorded from the same code. */
    public static void fill(Witness witness, Consumer<ConstraintSystem> synthesis) {
        witness.bits().fill((byte) 0);
        witness.set(0, Fr.ONE);
        Circuit circuit = witness.circuit();
        PlainFiller filler = new PlainFiller(witness, circuit.inputs());
        synthesis.accept(filler);
        filler.expect(circuit.inputs(), circuit.variables());
    }

    @Override
    public Wire allocate(Supplier<Fr> value) {
        values.set(nextVariable, value.get());
        return super.allocate(value);
    }

    @Override
    public Wire allocateInput(Supplier<Fr> value) {
        values.set(nextInput, value.get());
        return super.allocateInput(value);
    }

    @Override
    public Bit allocateBit(BooleanSupplier value) {
        values.set(nextVariable, value.getAsBoolean() ? Fr.ONE : Fr.ZERO);
        return super.allocateBit(value);
    }

    /** Asks for the number once, not once for each bit. */
    @Override
    public Bits bits(int count, Supplier<long[]> limbs) {
        long[] number = limbs.get();
        return super.bits(count, () -> number);
    }

    @Override
    public Fr valueOf(Wire wire) {
        return values.value(wire.variable());
    }

    @Override
    public boolean valueOf(Bit bit) {
        return values.bit(bit.variable()) ^ bit.isNegated();
    }
}
