package cuzk4j.groth16;

import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Group;
import cuzk4j.r1cs.Circuit;
import java.util.List;
import java.util.Locale;

/** The five arrays of bases in a proving key, in the order of a parameter file. */
public enum Query {
    /** One for each coefficient of the quotient. A prepared key has G instead: one for each row, in order. */
    H,
    /** One for each auxiliary variable. A prepared key has L′ instead. */
    L,
    /** One for each variable that occurs in A. */
    A,
    /** One for each variable that occurs in B. Our provers never read it; bellperson does. */
    B_G1,
    /** The same in G2. */
    B_G2;

    /** The ones that our provers read. */
    public static final List<Query> PROVING = List.of(H, L, A, B_G2);

    /** The ones for which a prepared key has other points. */
    public static final List<Query> PREPARED = List.of(H, L);

    /** The size of all bases that a prover reads, in a plain or a prepared key. */
    public static long provingBytes(Circuit circuit, boolean prepared) {
        return PROVING.stream()
                .mapToLong(query -> query.bytes(circuit, prepared))
                .sum();
    }

    public Group<?> group() {
        return this == B_G2 ? G2.GROUP : G1.GROUP;
    }

    /** The size of one base, encoded or decoded. */
    public int pointBytes() {
        return this == B_G2 ? G2.AFFINE_BYTES : G1.AFFINE_BYTES;
    }

    /** The number of bases in a parameter file. */
    public int size(Circuit circuit) {
        return size(circuit, false);
    }

    /** The number of bases in a plain or a prepared key. */
    public int size(Circuit circuit, boolean prepared) {
        return switch (this) {
            case H -> prepared ? circuit.rows() : (1 << circuit.logDomain()) - 1;
            case L -> circuit.aux();
            case A -> circuit.inA().size();
            case B_G1, B_G2 -> circuit.inB().size();
        };
    }

    public long bytes(Circuit circuit) {
        return bytes(circuit, false);
    }

    public long bytes(Circuit circuit, boolean prepared) {
        return (long) size(circuit, prepared) * pointBytes();
    }

    /** The name that bellperson gives it, for messages. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
