package cuzk4j.groth16.backend;

/** The witness breaks a constraint, so no valid proof can come of it. */
public final class UnsatisfiedException extends RuntimeException {
    private final int row;

    public UnsatisfiedException(int row) {
        super("The witness does not satisfy constraint " + row);
        this.row = row;
    }

    public int row() {
        return row;
    }
}
