package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import cuzk4j.math.poseidon.Poseidon;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/**
 * What a circuit is written against. {@link Recorder} keeps the rows and never asks for a value. {@link PlainFiller}
 * and {@link FastFiller} keep the values and never ask for a row.
 *
 * <p>The default methods are definitions in terms of the abstract ones. An implementation may override one to get the
 * same variables and rows sooner.
 */
public interface ConstraintSystem {
    /** A new auxiliary variable. */
    Wire allocate(Supplier<Fr> value);

    /** A new public input. */
    Wire allocateInput(Supplier<Fr> value);

    /** A new auxiliary variable that is stored as a bit. The caller must add the row that makes it one. */
    Bit allocateBit(BooleanSupplier value);

    void enforce(Supplier<Constraint> row);

    /** Only for use inside a supplier of a value. */
    Fr valueOf(Wire wire);

    /** Only for use inside a supplier of a value. */
    boolean valueOf(Bit bit);

    /**
     * Runs a gadget that recurs, so that its rows can be recorded once and reused. A piece within a piece is part of
     * the outer one.
     *
     * @param kind equal kinds promise equal rows when the arguments have the same constants and complements
     * @param arguments all that the gadget reads from outside, with no variable twice
     */
    default <T extends Signal> T piece(Object kind, List<? extends Signal> arguments, Supplier<T> gadget) {
        return gadget.get();
    }

    /**
     * Runs a gadget whose arguments have the same values in most proofs, so that the circuit's {@link
     * cuzk4j.r1cs.Centre} can take its rows' values. That changes no row and no witness, but it does change the prepared
     * key. It cannot stand within a piece.
     *
     * @param kind equal kinds promise equal rows
     * @param arguments all that the gadget reads from outside, with no variable twice
     * @param values the arguments' usual ones
     */
    default Wire usually(Object kind, List<Wire> arguments, List<Fr> values, Function<ConstraintSystem, Wire> gadget) {
        return gadget.apply(this);
    }

    /**
     * Ends the circuit with {@code count} parts of one size, which do not read each other's variables and so can be
     * filled in parallel. The parts from {@code distinct} on have the values of the last one before.
     */
    default void finishWith(int count, int distinct, ObjIntConsumer<ConstraintSystem> part) {
        for (int i = 0; i < count; i++) {
            part.accept(this, Math.min(i, distinct - 1));
        }
    }

    /** The lowest bits of a number that comes as little-endian limbs, each with the row of {@link Gates#bit}. */
    default Bits bits(int count, Supplier<long[]> limbs) {
        return Bits.generate(count, i -> Gates.bit(this, () -> (limbs.get()[i / Long.SIZE] >>> i & 1) != 0));
    }

    /** One row, left · 1 = right. */
    default void equate(Wire left, Wire right) {
        enforce(() -> Constraint.equality(Sum.of(left), Sum.of(right)));
    }

    /** One row, (ifFalse - ifTrue) · condition = ifFalse - result. */
    default Wire pick(Bit condition, Wire ifTrue, Wire ifFalse) {
        Wire result = allocate(() -> valueOf(valueOf(condition) ? ifTrue : ifFalse));
        enforce(() -> new Constraint(
                Sum.of(ifFalse).minus(ifTrue),
                Sum.of(condition),
                Sum.of(ifFalse).minus(result)));
        return result;
    }

    default Wire poseidon(Poseidon hash, List<Wire> inputs) {
        return piece(hash, inputs, () -> PoseidonGadget.hash(this, hash, inputs));
    }

    /** SHA-256's compression. It takes the state and then the block, and every word starts with its highest bit. */
    default Bits compress(Bits stateAndBlock) {
        return piece("compress", List.of(stateAndBlock), () -> new WordGadgets(this).compress(stateAndBlock));
    }
}
