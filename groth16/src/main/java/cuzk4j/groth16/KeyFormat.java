package cuzk4j.groth16;

import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
import java.util.Arrays;
import java.util.Optional;

/** Which points a key has for H and L. The prepared formats differ only in their centre. See docs/prepared-key.md. */
public enum KeyFormat {
    /** Those of the parameter file. */
    PLAIN(0),
    /** Centred on the bit rows. */
    PREPARED_1(1),
    /** Centred on the circuit's usual values where it has any, and on the bit rows elsewhere. */
    PREPARED_2(2);

    /** What is derived today. */
    public static final KeyFormat NEWEST = PREPARED_2;

    private final int version;

    KeyFormat(int version) {
        this.version = version;
    }

    /** The prepared format with this number, if there is one. */
    public static Optional<KeyFormat> ofPrepared(int version) {
        return Arrays.stream(values())
                .filter(format -> format.prepared() && format.version == version)
                .findFirst();
    }

    /** The number in a prepared file's header, or 0 for the plain key. */
    public int version() {
        return version;
    }

    public boolean prepared() {
        return this != PLAIN;
    }

    /** Only a prepared key has one. */
    public Centre centre(Circuit circuit) {
        return switch (this) {
            case PLAIN -> throw new IllegalStateException("A plain key has no centre");
            case PREPARED_1 -> circuit.bitRowCentre();
            case PREPARED_2 -> circuit.centre();
        };
    }
}
