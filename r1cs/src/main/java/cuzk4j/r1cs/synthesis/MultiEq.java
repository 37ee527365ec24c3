package cuzk4j.r1cs.synthesis;

import java.util.ArrayList;
import java.util.List;

/**
 * Proves several small additions with one row, by giving each its own range of bits in one large equation. No addition
 * can carry into the next, because its result has room for the largest sum.
 */
final class MultiEq {
    private record Addition(List<Bits> operands, Bits result, int shift) {}

    private final ConstraintSystem cs;
    private final List<Addition> pending = new ArrayList<>();
    private int bitsUsed;

    MultiEq(ConstraintSystem cs) {
        this.cs = cs;
    }

    void enforceSum(List<Bits> operands, Bits result) {
        if (bitsUsed + result.length() >= Numbers.CAPACITY) {
            flush();
        }
        pending.add(new Addition(operands, result, bitsUsed));
        bitsUsed += result.length();
    }

    /** Emits the row for the additions so far. It must follow the last one. */
    void flush() {
        if (!pending.isEmpty()) {
            cs.enforce(this::row);
            pending.clear();
            bitsUsed = 0;
        }
    }

    private Constraint row() {
        Sum operands = Sum.zero();
        Sum results = Sum.zero();
        for (Addition addition : pending) {
            addition.operands().forEach(operand -> operands.plusShifted(operand, addition.shift()));
            results.plusShifted(addition.result(), addition.shift());
        }
        return Constraint.equality(operands, results);
    }
}
