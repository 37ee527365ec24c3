package cuzk4j.filecoin.merkle;

import cuzk4j.filecoin.vanilla.TreeShape;
import java.util.List;

/**
 * How a Merkle proof is laid out on the wire. The large Poseidon trees are stored as layers, so their paths come in
 * parts: nine levels of base, then one level in each further part.
 */
public enum MerkleLayout {
    SINGLE(0, "Single", List.of("path")),
    SUB(1, "Sub", List.of("base_proof", "sub_proof")),
    TOP(2, "Top", List.of("base_proof", "sub_proof", "top_proof"));

    private static final int BASE_LEVELS = 9;

    private final int tag;
    private final String jsonName;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> parts;

    MerkleLayout(int tag, String jsonName, List<String> parts) {
        this.tag = tag;
        this.jsonName = jsonName;
        this.parts = parts;
    }

    public static MerkleLayout of(TreeShape shape) {
        if (shape.hasher() == TreeShape.Hasher.SHA256 || shape.levels() <= BASE_LEVELS) {
            return SINGLE;
        }
        return shape.levels() == BASE_LEVELS + 1 ? SUB : TOP;
    }

    /** The variant's number in bincode. */
    public int tag() {
        return tag;
    }

    public String jsonName() {
        return jsonName;
    }

    /** The parts' keys in JSON, from the leaf up. */
    public List<String> parts() {
        return parts;
    }

    /** The level at which a part starts. After the last part, that is the tree's height. */
    public int firstLevel(TreeShape shape, int part) {
        return part == 0 ? 0 : shape.levels() - (parts.size() - part);
    }
}
