package cuzk4j.filecoin;

import static java.nio.charset.StandardCharsets.US_ASCII;

import cuzk4j.filecoin.vanilla.TreeShape;
import java.util.HexFormat;

/** How Filecoin names parameter files: a version, a prefix, and the hash of a description of the circuit. */
final class ParameterNames {
    private ParameterNames() {}

    /** Every character of the description counts, spaces too. */
    static String stem(String prefix, String description) {
        return "v28-" + prefix + "-" + HexFormat.of().formatHex(Sha256.hash(description.getBytes(US_ASCII)));
    }

    /** The name of tree R's type, with the arities of its base, sub and top layers. */
    static String tree(SectorSize size) {
        return "merkletree-poseidon_hasher-"
                + switch (MerkleLayout.of(TreeShape.replica(size.logNodes()))) {
                    case SINGLE -> "8-0-0";
                    case SUB -> "8-8-0";
                    case TOP -> "8-8-2";
                };
    }
}
