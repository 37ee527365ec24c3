package cuzk4j.filecoin.porep;

import static cuzk4j.filecoin.vanilla.PorepShape.DRG_PARENTS;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import cuzk4j.filecoin.merkle.MerkleLayout;
import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.vanilla.Column;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.PorepChallenge;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the C1 JSON as Filecoin's library does. It holds only fixed names and numbers, so nothing needs escaping. */
final class Phase1Writer {
    private Phase1Writer() {}

    static byte[] write(Phase1 phase1, Workers workers) {
        Stream<String> partitions = phase1.partitions().stream()
                .map(challenges ->
                        array(Parallel.map(workers, challenges.size(), 1, i -> challenge(challenges.get(i))).stream()));
        return object(
                        member("registered_proof", '"' + phase1.proof().name() + '"'),
                        member("vanilla_proofs", object(member(phase1.proof().partitionsKey(), array(partitions)))),
                        member("comm_r", node(phase1.commR())),
                        member("comm_d", node(phase1.commD())),
                        member("replica_id", node(phase1.replicaId())),
                        member("seed", bytes(phase1.seed())),
                        member("ticket", bytes(phase1.ticket())))
                .getBytes(US_ASCII);
    }

    private static String challenge(PorepChallenge challenge) {
        List<Column> parents = challenge.parents();
        int layers = challenge.column().labels().size();
        String columns = object(
                member("c_x", column(challenge.column())),
                member("drg_parents", array(parents.stream().limit(DRG_PARENTS).map(Phase1Writer::column))),
                member("exp_parents", array(parents.stream().skip(DRG_PARENTS).map(Phase1Writer::column))));
        return object(
                member("comm_d_proofs", path(challenge.data())),
                member("comm_r_last_proof", path(challenge.replica())),
                member("replica_column_proofs", columns),
                member(
                        "labeling_proofs",
                        array(IntStream.rangeClosed(1, layers).mapToObj(l -> labeling(challenge, l)))),
                member("encoding_proof", labeling(challenge, layers)));
    }

    private static String labeling(PorepChallenge challenge, int layer) {
        List<List<Fr>> columns =
                challenge.parents().stream().map(Column::labels).toList();
        return object(
                member("parents", nodes(Labels.parentLabels(layer, columns).stream())),
                member("layer_index", layer),
                member("node", challenge.node()));
    }

    private static String column(Column column) {
        String labels = object(
                member("index", column.path().index()),
                member("rows", nodes(column.labels().stream())),
                member("_h", "null"));
        return object(member("column", labels), member("inclusion_proof", path(column.path())));
    }

    private static String path(MerklePath path) {
        TreeShape shape = path.shape();
        MerkleLayout layout = MerkleLayout.of(shape);
        List<String> members = new ArrayList<>();
        for (int part = 0; part < layout.parts().size(); part++) {
            Stream<String> levels = IntStream.range(layout.firstLevel(shape, part), layout.firstLevel(shape, part + 1))
                    .mapToObj(level -> level(path, level));
            members.add(member(layout.parts().get(part), object(member("path", array(levels)))));
        }
        members.addAll(
                layout == MerkleLayout.SINGLE ? 0 : members.size(),
                List.of(member("root", node(path.root())), member("leaf", node(path.leaf()))));
        return object(member("data", object(member(layout.jsonName(), object(members.toArray(String[]::new))))));
    }

    private static String level(MerklePath path, int level) {
        Stream<Fr> siblings = IntStream.range(0, path.shape().arity(level) - 1).mapToObj(i -> path.sibling(level, i));
        return object(member("hashes", nodes(siblings)), member("index", path.position(level)));
    }

    private static String nodes(Stream<Fr> nodes) {
        return array(nodes.map(Phase1Writer::node));
    }

    private static String node(Fr node) {
        return bytes(node.toBytes());
    }

    private static String bytes(byte[] bytes) {
        StringBuilder text = new StringBuilder(4 * bytes.length + 1);
        for (byte value : bytes) {
            text.append(text.isEmpty() ? '[' : ',').append(Byte.toUnsignedInt(value));
        }
        return text.append(']').toString();
    }

    private static String array(Stream<String> items) {
        return items.collect(joining(",", "[", "]"));
    }

    private static String object(String... members) {
        return Stream.of(members).collect(joining(",", "{", "}"));
    }

    private static String member(String key, Object value) {
        return "\"" + key + "\":" + value;
    }
}
