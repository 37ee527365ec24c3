package cuzk4j.filecoin.circuit;

import cuzk4j.filecoin.vanilla.TreeShape.Hasher;
import cuzk4j.math.Fr;
import cuzk4j.math.poseidon.Poseidon;
import cuzk4j.r1cs.synthesis.Bits;
import cuzk4j.r1cs.synthesis.ConstraintSystem;
import cuzk4j.r1cs.synthesis.Numbers;
import cuzk4j.r1cs.synthesis.Sha256Gadget;
import cuzk4j.r1cs.synthesis.Wire;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Filecoin's hashes from field elements to a field element. */
final class Hashes {
    private Hashes() {}

    /** A Merkle tree's node, whose children have this height. Tree D is usually over zeros. */
    static Wire node(ConstraintSystem cs, Hasher hasher, int height, List<Wire> children) {
        return switch (hasher) {
            case POSEIDON -> poseidon(cs, children);
            case SHA256 ->
                cs.usually(
                        hasher,
                        children,
                        Collections.nCopies(children.size(), ZeroNodes.at(height)),
                        system -> sha256(system, Bits.concat(bytesOfEach(system, children))));
        };
    }

    static Wire poseidon(ConstraintSystem cs, List<Wire> inputs) {
        return cs.poseidon(Poseidon.of(inputs.size()), inputs);
    }

    /** The digest as a little-endian number, cut to 254 bits. */
    static Wire sha256(ConstraintSystem cs, Bits message) {
        return Numbers.pack(
                cs, Sha256Gadget.digest(cs, message).reverseEach(Byte.SIZE).slice(0, Numbers.CAPACITY));
    }

    /** A number's 32 little-endian bytes, as part of a message for SHA-256. */
    static Bits bytes(ConstraintSystem cs, Wire number) {
        return Numbers.unpack(cs, number).slice(0, Fr.BYTES * Byte.SIZE).reverseEach(Byte.SIZE);
    }

    static List<Bits> bytesOfEach(ConstraintSystem cs, List<Wire> numbers) {
        List<Bits> encoded = new ArrayList<>();
        for (Wire number : numbers) {
            encoded.add(bytes(cs, number));
        }
        return encoded;
    }
}
