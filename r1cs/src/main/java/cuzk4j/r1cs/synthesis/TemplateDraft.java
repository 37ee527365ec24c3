package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

/** A template while its rows come in. Whatever they mention from before its first variable becomes a binding. */
final class TemplateDraft {
    private final int firstVariable;
    private final MatrixDraft a;
    private final MatrixDraft b;
    private final MatrixDraft c;
    private final BitSet fields = new BitSet();
    private final Map<Integer, Integer> bindingOf = new LinkedHashMap<>();
    private int rows;

    TemplateDraft(int firstVariable, ToIntFunction<Fr> dictionary) {
        this.firstVariable = firstVariable;
        this.a = new MatrixDraft(dictionary);
        this.b = new MatrixDraft(dictionary);
        this.c = new MatrixDraft(dictionary);
    }

    int firstVariable() {
        return firstVariable;
    }

    int rows() {
        return rows;
    }

    void addRow(Constraint row) {
        a.addRow(row.a());
        b.addRow(row.b());
        c.addRow(row.c());
        rows++;
    }

    void markField(int variable) {
        fields.set(variable - firstVariable);
    }

    /** Which of its own variables are field elements, counting from the first. */
    long[] fields() {
        return fields.toLongArray();
    }

    /** Gives a variable from outside the next binding, unless it has one. */
    int bind(int variable) {
        return bindingOf.computeIfAbsent(variable, _ -> bindingOf.size() + 1);
    }

    /** The variables from outside, in the order of their bindings. */
    int[] bindings() {
        return bindingOf.keySet().stream().mapToInt(Integer::intValue).toArray();
    }

    /** A variable's number within the finished template. */
    int localNumber(int variable) {
        return variable >= firstVariable ? 1 + bindingOf.size() + variable - firstVariable : bind(variable);
    }

    Template build(int endVariable) {
        IntUnaryOperator provisional = variable -> {
            if (variable >= firstVariable) {
                return ~(variable - firstVariable);
            }
            return variable == 0 ? 0 : bind(variable);
        };
        Matrix[] matrices = {a.build(provisional), b.build(provisional), c.build(provisional)};
        for (Matrix matrix : matrices) {
            placeOwnAfterBindings(matrix.variable());
        }
        return new Template(bindingOf.size(), endVariable - firstVariable, rows, matrices[0], matrices[1], matrices[2]);
    }

    /** Own variables wait as negative numbers until all bindings are known. */
    private void placeOwnAfterBindings(int[] variables) {
        for (int term = 0; term < variables.length; term++) {
            if (variables[term] < 0) {
                variables[term] = 1 + bindingOf.size() + ~variables[term];
            }
        }
    }
}
