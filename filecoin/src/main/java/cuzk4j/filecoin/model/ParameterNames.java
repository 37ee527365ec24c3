package cuzk4j.filecoin.model;

import static java.nio.charset.StandardCharsets.US_ASCII;

import cuzk4j.filecoin.merkle.MerkleLayout;
import cuzk4j.filecoin.merkle.Sha256;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.filecoin.vanilla.PostShape;
import cuzk4j.filecoin.vanilla.TreeShape;
import java.util.HexFormat;

/** How Filecoin names parameter files: a version, a prefix, and the hash of a description of the circuit. */
final class ParameterNames {
    private ParameterNames() {}

    static String porep(SectorSize size) {
        PorepShape shape = PorepShape.of(size.logNodes());
        String tree = tree(size);
        return stem(
                "stacked-proof-of-replication-" + tree + "-sha256_hasher",
                "layered_drgporep::PublicParams{ graph: stacked_graph::StackedGraph{expansion_degree: 8 base_graph: "
                        + "drgraph::BucketGraph{size: " + (1L << size.logNodes())
                        + "; degree: 6; hasher: poseidon_hasher} }, challenges: LayerChallenges { layers: "
                        + shape.layers() + ", max_count: " + shape.challenges() + " }, tree: " + tree + " }");
    }

    static String snap(SectorSize size) {
        return stem(
                "empty-sector-update-" + tree(size),
                "empty_sector_update::PublicParams{ sector_nodes: " + (1L << size.logNodes()) + " }");
    }

    static String post(SectorSize size, PostShape shape) {
        return stem(
                "proof-of-spacetime-fallback-" + tree(size),
                "FallbackPoSt::PublicParams{sector_size: " + size.bytes() + ", challenge_count: " + shape.challenges()
                        + ", sector_count: " + shape.sectors() + "}");
    }

    /** Every character of the description counts, spaces too. */
    private static String stem(String prefix, String description) {
        return "v28-" + prefix + "-" + HexFormat.of().formatHex(Sha256.hash(description.getBytes(US_ASCII)));
    }

    /** The name of tree R's type, with the arities of its base, sub and top layers. */
    private static String tree(SectorSize size) {
        return "merkletree-poseidon_hasher-"
                + switch (MerkleLayout.of(TreeShape.replica(size.logNodes()))) {
                    case SINGLE -> "8-0-0";
                    case SUB -> "8-8-0";
                    case TOP -> "8-8-2";
                };
    }
}
