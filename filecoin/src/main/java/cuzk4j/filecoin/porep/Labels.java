package cuzk4j.filecoin.porep;

import static cuzk4j.filecoin.vanilla.PorepShape.DRG_PARENTS;
import static cuzk4j.filecoin.vanilla.PorepShape.LABEL_PARENTS;
import static cuzk4j.filecoin.vanilla.PorepShape.PARENTS;

import cuzk4j.filecoin.merkle.Sha256;
import cuzk4j.math.Fr;
import cuzk4j.math.poseidon.Poseidon;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** How sealing labels a node. Layers count from 1, and parents' columns come in the order of {@link StackedGraph}. */
final class Labels {
    private Labels() {}

    static Fr label(Fr replicaId, int layer, long node, List<List<Fr>> parentColumns) {
        ByteBuffer message = ByteBuffer.allocate((2 + LABEL_PARENTS) * Fr.BYTES);
        message.put(replicaId.toBytes()).putInt(layer).putLong(node).position(2 * Fr.BYTES);
        parentLabels(layer, parentColumns).forEach(label -> message.put(label.toBytes()));
        return Sha256.toField(message.array());
    }

    /** The labels that one label hashes. The first layer has no layer before it, and so no expander parents. */
    static List<Fr> parentLabels(int layer, List<List<Fr>> parentColumns) {
        int distinct = layer == 1 ? DRG_PARENTS : PARENTS;
        return IntStream.range(0, LABEL_PARENTS)
                .map(i -> i % distinct)
                .mapToObj(parent -> parentColumns.get(parent).get(parent < DRG_PARENTS ? layer - 1 : layer - 2))
                .toList();
    }

    /** A column's leaf in tree C. */
    static Fr columnHash(List<Fr> labels) {
        return Poseidon.of(labels.size()).hash(labels.toArray(Fr[]::new));
    }
}
