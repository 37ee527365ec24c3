package cuzk4j.cuda.circuit;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.VariableSet;
import java.util.ArrayList;
import java.util.List;

/** Consecutive instances, and the range of field variables (by rank) that they read beside the inputs. */
public record WitnessWindow(int firstInstance, int endInstance, int firstField, int endField) {
    public static WitnessWindow whole(Circuit circuit) {
        return new WitnessWindow(
                0,
                circuit.instances().size(),
                circuit.inputs(),
                circuit.fields().size());
    }

    /** Covers all instances with windows of at most {@code bytes}, except where one instance alone reaches further. */
    public static List<WitnessWindow> split(Circuit circuit, long bytes) {
        if (whole(circuit).bytes() <= bytes) {
            return List.of(whole(circuit));
        }
        List<WitnessWindow> windows = new ArrayList<>();
        for (int i = 0; i < circuit.instances().size(); i++) {
            WitnessWindow own = of(circuit, i);
            if (!windows.isEmpty() && windows.getLast().joined(own).bytes() <= bytes) {
                windows.add(windows.removeLast().joined(own));
            } else {
                windows.add(own);
            }
        }
        return windows;
    }

    long bytes() {
        return (long) Fr.BYTES * (endField - firstField);
    }

    private static WitnessWindow of(Circuit circuit, int index) {
        Instance instance = circuit.instances().get(index);
        Template template = circuit.templates().get(instance.template());
        VariableSet fields = circuit.fields();
        int first = template.variables() == 0 ? circuit.variables() : instance.firstVariable();
        int end = template.variables() == 0 ? circuit.inputs() : first + template.variables();
        for (int variable : instance.bindings()) {
            if (variable >= circuit.inputs() && fields.contains(variable)) {
                first = Math.min(first, variable);
                end = Math.max(end, variable + 1);
            }
        }
        return new WitnessWindow(index, index + 1, fields.rank(Math.min(first, end)), fields.rank(end));
    }

    private WitnessWindow joined(WitnessWindow next) {
        WitnessWindow low = bytes() == 0 ? next : this;
        WitnessWindow high = next.bytes() == 0 ? low : next;
        return new WitnessWindow(
                firstInstance,
                next.endInstance,
                Math.min(low.firstField, high.firstField),
                Math.max(low.endField, high.endField));
    }
}
