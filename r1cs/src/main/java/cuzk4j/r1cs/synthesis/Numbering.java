package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Hands out variables in order, and keeps neither rows nor values. The other constraint systems build on it. */
class Numbering implements ConstraintSystem {
    int nextInput;
    int nextVariable;

    Numbering(int firstInput, int firstVariable) {
        this.nextInput = firstInput;
        this.nextVariable = firstVariable;
    }

    @Override
    public Wire allocate(Supplier<Fr> value) {
        return new Wire(nextVariable++);
    }

    @Override
    public Wire allocateInput(Supplier<Fr> value) {
        return new Wire(nextInput++);
    }

    @Override
    public Bit allocateBit(BooleanSupplier value) {
        return Bit.of(nextVariable++);
    }

    @Override
    public void enforce(Supplier<Constraint> row) {}

    @Override
    public Fr valueOf(Wire wire) {
        throw valuesAreUnknown();
    }

    @Override
    public boolean valueOf(Bit bit) {
        throw valuesAreUnknown();
    }

    /** Refuses a circuit that did not allocate what was set aside for it. */
    final void expect(int inputs, int variables) {
        if (nextInput != inputs || nextVariable != variables) {
            throw new IllegalStateException("the circuit ends at input " + nextInput + " and variable " + nextVariable
                    + ", but should end at " + inputs + " and " + variables);
        }
    }

    static IllegalStateException valuesAreUnknown() {
        return new IllegalStateException("a gadget read a value outside the supplier of another");
    }
}
