package cuzk4j.filecoin.porep;

import static cuzk4j.filecoin.vanilla.PorepShape.DRG_PARENTS;
import static cuzk4j.filecoin.vanilla.PorepShape.EXPANDER_PARENTS;

import cuzk4j.filecoin.codec.JsonReader;
import cuzk4j.filecoin.codec.MerkleJson;
import cuzk4j.filecoin.vanilla.Column;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.PorepChallenge;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.math.Fr;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** Reads the C1 JSON. What the circuit does not read, such as the encoding proof, only has to be JSON. */
final class Phase1Reader {
    private record Partitions(SealProof sized, List<List<PorepChallenge>> challenges) {}

    private record Columns(Column own, List<Column> parents) {}

    private final JsonReader json;
    private final PorepShape shape;

    private Phase1Reader(JsonReader json, PorepShape shape) {
        this.json = json;
        this.shape = shape;
    }

    static Phase1 read(InputStream in) {
        return JsonReader.read("vanilla_proof's Phase1Out", in, Phase1Reader::phase1);
    }

    private static Phase1 phase1(JsonReader json) throws IOException {
        SealProof proof = null;
        Partitions partitions = null;
        Fr commR = null;
        Fr commD = null;
        Fr replicaId = null;
        byte[] seed = null;
        byte[] ticket = null;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "registered_proof" -> proof = provable(json, json.text());
                case "vanilla_proofs" -> partitions = partitions(json);
                case "comm_r" -> commR = json.node();
                case "comm_d" -> commD = json.node();
                case "replica_id" -> replicaId = json.node();
                case "seed" -> seed = json.bytes();
                case "ticket" -> ticket = json.bytes();
                default -> json.skip();
            }
        }
        return new Phase1(
                json.required(proof, "registered_proof"),
                json.required(commR, "comm_r"),
                json.required(commD, "comm_d"),
                json.required(replicaId, "replica_id"),
                json.required(seed, "seed"),
                json.required(ticket, "ticket"),
                matching(json, json.required(partitions, "vanilla_proofs"), json.required(proof, "registered_proof")));
    }

    private static SealProof provable(JsonReader json, String name) {
        SealProof proof = SealProof.named(name).orElseThrow(() -> json.invalid("unknown seal proof '" + name + "'"));
        if (proof.family() == SealProof.Family.NON_INTERACTIVE) {
            throw json.invalid(
                    "non-interactive PoRep (" + name + ") is not supported, because its proofs must be aggregated");
        }
        return proof;
    }

    /** The key names the sector size, so the partitions can be read whether or not the registered proof came first. */
    private static Partitions partitions(JsonReader json) throws IOException {
        SealProof sized = provable(json, json.required(json.firstKey(), "the key that names the sector size"));
        PorepShape shape = sized.shape();
        Phase1Reader reader = new Phase1Reader(json, shape);
        List<List<PorepChallenge>> challenges = json.list(
                shape.partitions(),
                "partitions",
                _ -> json.list(shape.challenges(), "challenges", _ -> reader.challenge()));
        if (json.nextKey() != null) {
            throw json.invalid("vanilla_proofs must have only one key");
        }
        return new Partitions(sized, challenges);
    }

    private static List<List<PorepChallenge>> matching(JsonReader json, Partitions partitions, SealProof proof) {
        if (!partitions.sized().name().equals(proof.partitionsKey())) {
            throw json.invalid("registered_proof is %s, so vanilla_proofs must have the key %s, not %s"
                    .formatted(
                            proof.name(),
                            proof.partitionsKey(),
                            partitions.sized().name()));
        }
        return partitions.challenges();
    }

    private PorepChallenge challenge() throws IOException {
        MerklePath data = null;
        MerklePath replica = null;
        Columns columns = null;
        Long node = null;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "comm_d_proofs" -> data = MerkleJson.read(json, shape.dataTree());
                case "comm_r_last_proof" -> replica = MerkleJson.read(json, shape.replicaTree());
                case "replica_column_proofs" -> columns = columns();
                case "labeling_proofs" -> node = labeledNode();
                default -> json.skip();
            }
        }
        columns = json.required(columns, "replica_column_proofs");
        return new PorepChallenge(
                json.required(node, "labeling_proofs"),
                json.required(data, "comm_d_proofs"),
                json.required(replica, "comm_r_last_proof"),
                columns.own(),
                columns.parents());
    }

    /** The circuit takes the challenged node from the first layer's labeling proof. */
    private long labeledNode() throws IOException {
        JsonReader.Value<Long> node = _ -> json.numberBelow(1L << shape.logNodes());
        return json.list(shape.layers(), "labeling proofs", _ -> json.member("node", node))
                .getFirst();
    }

    private Columns columns() throws IOException {
        Column own = null;
        List<Column> drg = null;
        List<Column> expander = null;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "c_x" -> own = column();
                case "drg_parents" -> drg = json.list(DRG_PARENTS, "parents", _ -> column());
                case "exp_parents" -> expander = json.list(EXPANDER_PARENTS, "parents", _ -> column());
                default -> json.skip();
            }
        }
        List<Column> parents = Stream.concat(
                        json.required(drg, "drg_parents").stream(), json.required(expander, "exp_parents").stream())
                .toList();
        return new Columns(json.required(own, "c_x"), parents);
    }

    private Column column() throws IOException {
        List<Fr> labels = null;
        MerklePath path = null;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "column" -> labels = json.member("rows", _ -> json.list(shape.layers(), "rows", JsonReader::node));
                case "inclusion_proof" -> path = MerkleJson.read(json, shape.replicaTree());
                default -> json.skip();
            }
        }
        return new Column(json.required(labels, "column"), json.required(path, "inclusion_proof"));
    }
}
