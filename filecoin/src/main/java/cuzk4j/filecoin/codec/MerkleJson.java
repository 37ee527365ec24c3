package cuzk4j.filecoin.codec;

import cuzk4j.filecoin.merkle.MerkleLayout;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import java.io.IOException;

/** Reads one Merkle proof of the C1 JSON. */
public final class MerkleJson {
    private final JsonReader json;
    private final TreeShape shape;
    private final MerkleLayout layout;
    private final long[] siblings;

    private MerkleJson(JsonReader json, TreeShape shape) {
        this.json = json;
        this.shape = shape;
        layout = MerkleLayout.of(shape);
        siblings = new long[4 * shape.siblings()];
    }

    public static MerklePath read(JsonReader json, TreeShape shape) throws IOException {
        MerkleJson reader = new MerkleJson(json, shape);
        return json.member("data", _ -> json.member(reader.layout.jsonName(), _ -> reader.path()));
    }

    private MerklePath path() throws IOException {
        Fr root = null;
        Fr leaf = null;
        Long[] indexBits = new Long[layout.parts().size()];
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            int part = layout.parts().indexOf(key);
            if (part >= 0) {
                indexBits[part] = json.member("path", _ -> part(part));
            } else if (key.equals("root")) {
                root = json.node();
            } else if (key.equals("leaf")) {
                leaf = json.node();
            } else {
                json.skip();
            }
        }
        long index = 0;
        for (int part = 0; part < indexBits.length; part++) {
            index |= json.required(indexBits[part], layout.parts().get(part));
        }
        return new MerklePath(shape, index, json.required(leaf, "leaf"), json.required(root, "root"), siblings);
    }

    /** Fills in a part's siblings, and returns its bits of the leaf's index. */
    private long part(int part) throws IOException {
        int first = layout.firstLevel(shape, part);
        long[] bits = {0};
        json.items(layout.firstLevel(shape, part + 1) - first, "path levels", i -> {
            bits[0] |= level(first + i) << shape.bitsBelow(first + i);
        });
        return bits[0];
    }

    /** Fills in a level's siblings, and returns the position among them. */
    private long level(int level) throws IOException {
        int first = shape.firstSibling(level);
        Long position = null;
        boolean hashes = false;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "hashes" -> {
                    json.items(shape.arity(level) - 1, "siblings", i -> json.node(siblings, first + i));
                    hashes = true;
                }
                case "index" -> position = json.numberBelow(shape.arity(level));
                default -> json.skip();
            }
        }
        if (!hashes) {
            throw json.invalid("hashes is missing");
        }
        return json.required(position, "index");
    }
}
