package cuzk4j.cuda.circuit;

import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.Query;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.VariableSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Consecutive bases of L, A or B, with the variables that they belong to and the field variables among those. */
public record BaseRange(int firstBase, int bases, int firstVariable, int endVariable, int firstField, int fields) {
    public static BaseRange of(Circuit circuit, Query query, int firstBase, int bases) {
        int first = variableOf(circuit, query, firstBase);
        int end = variableOf(circuit, query, firstBase + bases - 1) + 1;
        return between(circuit, firstBase, bases, first, end);
    }

    /** Variables that each have a base. */
    public static BaseRange ofVariables(Circuit circuit, int first, int count) {
        return between(circuit, first, count, first, first + count);
    }

    int variables() {
        return endVariable - firstVariable;
    }

    /** The arguments of a kernel that begins with the fields of a {@code BaseRange}. */
    public Object[] kernelArguments(Region members, Object... more) {
        List<Object> arguments = new ArrayList<>(List.of(members, firstVariable, endVariable, firstBase));
        Collections.addAll(arguments, more);
        return arguments.toArray();
    }

    private static BaseRange between(Circuit circuit, int firstBase, int bases, int first, int end) {
        VariableSet fields = circuit.fields();
        return new BaseRange(firstBase, bases, first, end, fields.rank(first), fields.rank(end) - fields.rank(first));
    }

    private static int variableOf(Circuit circuit, Query query, int base) {
        return switch (query) {
            case L -> circuit.inputs() + base;
            case A -> circuit.inA().select(base);
            case B_G1, B_G2 -> circuit.inB().select(base);
            case H -> throw new IllegalArgumentException("The bases of H belong to no variables");
        };
    }
}
