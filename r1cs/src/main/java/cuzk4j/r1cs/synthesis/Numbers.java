package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Gadgets on numbers, and between numbers and bits. */
public final class Numbers {
    /** How many bits the largest field element has. */
    public static final int BITS = 255;

    /** Any string of this many bits spells a field element. */
    public static final int CAPACITY = BITS - 1;

    static final int LIMBS = Fr.BYTES / Long.BYTES;

    private Numbers() {}

    /** Free variables. */
    public static List<Wire> allocate(ConstraintSystem cs, int count, IntFunction<Fr> value) {
        Wire[] wires = new Wire[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            wires[i] = cs.allocate(() -> value.apply(index));
        }
        return List.of(wires);
    }

    /** An auxiliary variable and a public input of one value: input · 1 = auxiliary. */
    public static Wire expose(ConstraintSystem cs, Supplier<Fr> value) {
        Wire auxiliary = cs.allocate(value);
        cs.equate(cs.allocateInput(value), auxiliary);
        return auxiliary;
    }

    /** sum · 1 = result. */
    public static Wire define(ConstraintSystem cs, Sum sum) {
        Wire result = cs.allocate(() -> valueOf(cs, sum));
        cs.enforce(() -> Constraint.equality(sum, Sum.of(result)));
        return result;
    }

    /** x · y = result. */
    public static Wire multiply(ConstraintSystem cs, Sum x, Sum y) {
        return multiplyAdd(cs, x, y, Fr.ZERO);
    }

    /** x · y = result - addend. */
    static Wire multiplyAdd(ConstraintSystem cs, Sum x, Sum y, Fr addend) {
        Wire result = cs.allocate(() -> valueOf(cs, x).multiply(valueOf(cs, y)).add(addend));
        cs.enforce(() -> new Constraint(x, y, Sum.of(result).plus(addend.negate())));
        return result;
    }

    /** The number that at most {@link #CAPACITY} bits spell: bits · 1 = result. */
    public static Wire pack(ConstraintSystem cs, Bits bits) {
        return cs.piece("pack", List.of(bits), () -> {
            Wire result = cs.allocate(() -> valueOf(cs, bits));
            cs.enforce(() -> Constraint.equality(Sum.of(bits), Sum.of(result)));
            return result;
        });
    }

    /** Like {@link #pack}, but the result is a public input. */
    public static void packIntoInput(ConstraintSystem cs, Bits bits) {
        Wire input = cs.allocateInput(() -> valueOf(cs, bits));
        cs.enforce(() -> Constraint.equality(Sum.of(bits), Sum.of(input)));
    }

    /** All {@link #BITS} bits of x: 0 · 0 = bits - x. They could also spell x + r; nothing here rules that out. */
    public static Bits unpack(ConstraintSystem cs, Wire x) {
        return cs.piece("unpack", List.of(x), () -> {
            Bits bits = cs.bits(BITS, () -> limbs(cs.valueOf(x)));
            cs.enforce(() -> new Constraint(Sum.zero(), Sum.zero(), Sum.of(bits).minus(x)));
            return bits;
        });
    }

    /** The bits of an x that has at most {@code count}, with the row the other way round: bits · 1 = x. */
    public static Bits split(ConstraintSystem cs, Wire x, int count) {
        Bits bits = cs.bits(count, () -> limbs(cs.valueOf(x)));
        cs.enforce(() -> Constraint.equality(Sum.of(bits), Sum.of(x)));
        return bits;
    }

    private static Fr valueOf(ConstraintSystem cs, Sum sum) {
        Fr total = Fr.ZERO;
        for (int term = 0; term < sum.size(); term++) {
            total = total.add(sum.coefficient(term).multiply(cs.valueOf(new Wire(sum.variable(term)))));
        }
        return total;
    }

    private static Fr valueOf(ConstraintSystem cs, Bits bits) {
        long[] limbs = new long[LIMBS];
        for (int i = 0; i < bits.length(); i++) {
            limbs[i / Long.SIZE] |= (cs.valueOf(bits.get(i)) ? 1L : 0L) << i;
        }
        FrArrays.fromCanonical(limbs, 0, limbs, 0);
        return Fr.load(limbs, 0);
    }

    private static long[] limbs(Fr value) {
        long[] limbs = new long[LIMBS];
        value.store(limbs, 0);
        FrArrays.toCanonical(limbs, 0, limbs, 0);
        return limbs;
    }
}
