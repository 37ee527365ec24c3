package cuzk4j.r1cs;

/**
 * A template placed in a circuit.
 *
 * @param template an index into {@link Circuit#templates}
 * @param firstVariable the first of the auxiliary variables that it owns
 * @param bindings the variables from outside that it reads; shared, so do not modify them
 */
public record Instance(int template, int firstRow, int firstVariable, int[] bindings) {
    /** The circuit's number for a variable in the template's numbering. */
    public int variable(int local) {
        if (local > bindings.length) {
            return firstVariable + local - 1 - bindings.length;
        }
        return local == 0 ? 0 : bindings[local - 1];
    }
}
