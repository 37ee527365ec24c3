package cuzk4j.groth16.params;

import cuzk4j.groth16.KeyFormat;

/** Where a proving key's bases, the structured reference string, come from. Equal sources give equal bases. */
public sealed interface SrsSource permits BaseFile, SeededSrs {
    KeyFormat format();

    /** Whether it gives G and L′ for the queries H and L. See {@link cuzk4j.groth16.KeyForm}. */
    default boolean prepared() {
        return format().prepared();
    }
}
