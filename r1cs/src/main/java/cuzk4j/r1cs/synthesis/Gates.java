package cuzk4j.r1cs.synthesis;

import java.util.function.BooleanSupplier;

/**
 * Gadgets on single bits. A gate with a constant operand folds into a cheaper one, or into none. A gate's result needs
 * no row to make it a bit, since its operands are bits.
 */
final class Gates {
    private Gates() {}

    /** A free bit: (1 - x) · x = 0. */
    static Bit bit(ConstraintSystem cs, BooleanSupplier value) {
        Bit x = cs.allocateBit(value);
        cs.enforce(() -> new Constraint(Sum.of(x.not()), Sum.of(x), Sum.zero()));
        return x;
    }

    /** 2x · y = x + y - result, on the operands' variables. One complemented operand goes last and flips the result. */
    static Bit xor(ConstraintSystem cs, Bit x, Bit y) {
        if (x.isConstant()) {
            return x.isTrue() ? y.not() : y;
        }
        if (y.isConstant() || (x.isNegated() && !y.isNegated())) {
            return xor(cs, y, x);
        }
        if (y.isNegated()) {
            return x.isNegated()
                    ? xor(cs, x.not(), y.not())
                    : xor(cs, x, y.not()).not();
        }
        Bit result = cs.allocateBit(() -> cs.valueOf(x) ^ cs.valueOf(y));
        cs.enforce(() ->
                new Constraint(Sum.of(x).plus(x), Sum.of(y), Sum.of(x).plus(y).minus(result)));
        return result;
    }

    /** x · y = result. One complemented operand goes last. */
    static Bit and(ConstraintSystem cs, Bit x, Bit y) {
        if (x.isConstant()) {
            return x.isTrue() ? y : Bit.FALSE;
        }
        if (y.isConstant() || (x.isNegated() && !y.isNegated())) {
            return and(cs, y, x);
        }
        Bit result = cs.allocateBit(() -> cs.valueOf(x) && cs.valueOf(y));
        cs.enforce(() -> new Constraint(Sum.of(x), Sum.of(y), Sum.of(result)));
        return result;
    }

    /** If x then y, else z: (y - z) · x = result - z. An x that is always true is not folded away. */
    static Bit choose(ConstraintSystem cs, Bit x, Bit y, Bit z) {
        if (x.isFalse()) {
            return z;
        } else if (y.isFalse()) {
            return and(cs, x.not(), z);
        } else if (z.isFalse()) {
            return and(cs, x, y);
        } else if (z.isTrue()) {
            return or(cs, x.not(), y);
        } else if (y.isTrue()) {
            return or(cs, x, z);
        }
        Bit result = cs.allocateBit(() -> cs.valueOf(cs.valueOf(x) ? y : z));
        cs.enforce(() ->
                new Constraint(Sum.of(y).minus(z), Sum.of(x), Sum.of(result).minus(z)));
        return result;
    }

    /** (2yz - y - z) · x = yz - result. The result's variable comes before that of yz, and its row after. */
    static Bit majority(ConstraintSystem cs, Bit x, Bit y, Bit z) {
        if (x.isFalse()) {
            return and(cs, y, z);
        } else if (y.isFalse()) {
            return and(cs, x, z);
        } else if (z.isFalse()) {
            return and(cs, x, y);
        } else if (z.isTrue()) {
            return or(cs, x, y);
        } else if (y.isTrue()) {
            return or(cs, x, z);
        } else if (x.isTrue()) {
            return or(cs, y, z);
        }
        Bit result = cs.allocateBit(() -> cs.valueOf(cs.valueOf(y) == cs.valueOf(z) ? y : x));
        Bit both = and(cs, y, z);
        cs.enforce(() -> new Constraint(
                Sum.of(both).plus(both).minus(y).minus(z),
                Sum.of(x),
                Sum.of(both).minus(result)));
        return result;
    }

    private static Bit or(ConstraintSystem cs, Bit x, Bit y) {
        return and(cs, x.not(), y.not()).not();
    }
}
