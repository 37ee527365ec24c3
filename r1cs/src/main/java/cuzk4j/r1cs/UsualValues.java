package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The values of one gadget's variables when its arguments have their usual ones. A filler sets its own, in order. */
public final class UsualValues implements Assignment {
    private final List<Integer> arguments;
    private final List<Fr> argumentValues;
    private final int firstVariable;
    private final List<Fr> own = new ArrayList<>();

    /** The gadget's own variables start at {@code firstVariable}. */
    public UsualValues(List<Integer> arguments, List<Fr> argumentValues, int firstVariable) {
        this.arguments = arguments;
        this.argumentValues = argumentValues;
        this.firstVariable = firstVariable;
    }

    /** Those that one of the gadget's instances reads, in its template's numbering. */
    public List<Fr> in(Instance instance, Template template) {
        return IntStream.range(0, template.width())
                .mapToObj(local -> value(instance.variable(local)))
                .toList();
    }

    @Override
    public Fr value(int variable) {
        if (variable >= firstVariable) {
            return own.get(variable - firstVariable);
        }
        int argument = arguments.indexOf(variable);
        if (argument < 0 && variable != 0) {
            throw new IllegalArgumentException("variable " + variable + " is no argument, and has no usual value");
        }
        return argument < 0 ? Fr.ONE : argumentValues.get(argument);
    }

    @Override
    public boolean bit(int variable) {
        return variable != 0 && !value(variable).isZero();
    }

    @Override
    public void set(int variable, Fr value) {
        if (variable != firstVariable + own.size()) {
            throw new IllegalArgumentException("a gadget with usual values cannot allocate an input");
        }
        own.add(value);
    }
}
