package cuzk4j.r1cs;

/**
 * A run of constraints a · b = c that is stored once and placed in a circuit any number of times.
 *
 * @param bindings how many variables from outside it reads
 * @param variables how many consecutive auxiliary variables it owns
 */
public record Template(int bindings, int variables, int rows, Matrix a, Matrix b, Matrix c) {
    /** The size of its own numbering: the constant one, the bindings, then the owned variables. */
    public int width() {
        return 1 + bindings + variables;
    }
}
