package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Rows and values as text, in the conformance judge's notation, for finding where two circuits or witnesses part. Input
 * i is xi and auxiliary j is wj. A range stops at the circuit's end.
 */
public final class Listing {
    private Listing() {}

    /** One line for each constraint from {@code from} up to {@code to}. */
    public static void rows(Circuit circuit, long from, long to, Consumer<String> lines) {
        BoundSum sum = new BoundSum(circuit);
        for (Instance instance : circuit.instances()) {
            Template template = circuit.templates().get(instance.template());
            long end = Math.min(Math.min(to, circuit.constraints()), instance.firstRow() + template.rows());
            for (long row = Math.max(from, instance.firstRow()); row < end; row++) {
                int local = (int) row - instance.firstRow();
                sum.load(instance, template.a(), local);
                String a = describe(sum, circuit);
                sum.load(instance, template.b(), local);
                String b = describe(sum, circuit);
                sum.load(instance, template.c(), local);
                lines.accept(row + ": (" + a + ") * (" + b + ") = (" + describe(sum, circuit) + ")");
            }
        }
    }

    /** One line for each auxiliary variable from {@code from} up to {@code to}. */
    public static void values(Witness witness, long from, long to, Consumer<String> lines) {
        Circuit circuit = witness.circuit();
        for (long aux = from; aux < Math.min(to, circuit.aux()); aux++) {
            lines.accept("w" + aux + " = " + signed(witness.value(circuit.inputs() + (int) aux)));
        }
    }

    private static String describe(BoundSum sum, Circuit circuit) {
        StringJoiner terms = new StringJoiner(" + ");
        for (int term = 0; term < sum.size(); term++) {
            int variable = sum.variable(term);
            String name = variable < circuit.inputs() ? "x" + variable : "w" + (variable - circuit.inputs());
            terms.add(signed(Fr.fromBytes(sum.coefficient(term), 0)) + "·" + name);
        }
        return terms.toString();
    }

    /** Hexadecimal, and negative where that is shorter. */
    private static String signed(Fr value) {
        String plain = value.toBigInteger().toString(16);
        String negative = "-" + value.negate().toBigInteger().toString(16);
        return negative.length() < plain.length() ? negative : plain;
    }
}
