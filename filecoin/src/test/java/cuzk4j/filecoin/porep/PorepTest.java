package cuzk4j.filecoin.porep;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.filecoin.Requests;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.SampleTree;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.Column;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.PorepChallenge;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PorepTest {
    private static final String PARTITIONS = "/vanilla_proofs/StackedDrg2KiBV1";
    private static final String CHALLENGE = PARTITIONS + "/0/1";

    /** From the reference's samples: the first and the last challenge, and the last one's parents. */
    @ParameterizedTest
    @CsvSource({
        "3, 6280fad0cca8b8d5d76b1333e7ffc35f2bec9025a52654d26cb742c2eea7031b, 573951052, 241283614, 67892771 241279585"
                + " 239164116 241271126 241164551 241283613 120365143 497986742 281665526 336311995 452390507 453711441"
                + " 338950535 397791306",
        "8, 61f8063878c774d662684cc88c4a16dd556cff2932fa9072c35cdb760f2a7d0a, 219697283, 335757275, 335757274 335757095"
                + " 335756537 335757042 335670022 335668889 24895278 217060986 385129174 1063837552 616813963 233348089"
                + " 1053861452 409691982",
        "9, bc3baca2ea8cd6059c74ddf99e28befa82bf17660588d543eef23e78ac57cb3e, 1226302834, 1040651303, 1040651302"
                + " 977639713 1040650341 1039506800 1040271764 275402646 1712620383 1986611603 981396982 1275581769"
                + " 827846961 2142404329 431351034 1786853318"
    })
    void fullSizeChallengesAndParentsAreTheLibrarys(
            int number, String replicaId, long first, long last, String parents) {
        SealProof proof = new SealProof(new RegisteredProof(ProofKind.POREP, number));
        byte[] seed = HexFormat.of().parseHex("e38a2d8bb75100356d4452cde8213aa75849f12507b3e15f7f9b326e72c2ed3b");

        long[] nodes = PorepChallenges.interactive(
                proof.shape(), Fr.fromBytes(HexFormat.of().parseHex(replicaId), 0), seed);

        assertThat(nodes).hasSize(180).startsWith(first).endsWith(last);
        assertThat(new StackedGraph(proof).parents(last))
                .containsExactly(Arrays.stream(parents.split(" "))
                        .mapToLong(Long::parseLong)
                        .toArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "porep-2k-v1", "porep-2k-synthetic"})
    void writesBackTheLibrarysOwnBytes(String name) {
        Requests request = Requests.sealed(name);

        assertThat(rewrite(request, decoded(request)).vanillaProof).isEqualTo(Requests.sealed(name).vanillaProof);
    }

    @Test
    void keyOrderSpacingAndUnknownKeysMakeNoDifference() {
        List<Fr> expected = sealed().checked().publicInputs(0);
        Requests goOrder = sealed().withPhase1(text -> {
            Map<String, JsonNode> sorted = new TreeMap<>();
            parse(text).forEachEntry(sorted::put);
            return new ObjectMapper().createObjectNode().setAll(sorted).toString();
        });
        Requests edited = sealed().withPhase1(text ->
                        "\uFEFF" + reversed(parse(text)).toPrettyString().replace("\n", "\r\n"))
                .withWrapper(text ->
                        "\uFEFF" + reversed(parse(text)).toPrettyString().replace("\n", "\r\n") + "\r\n");

        assertThat(goOrder.phase1()).startsWith("{\"comm_d\"");
        assertThat(goOrder.checked().publicInputs(0)).isEqualTo(expected);
        assertThat(edited.checked().publicInputs(0)).isEqualTo(expected);
    }

    @Test
    void theNameInsideDecidesWhateverTheRequestSays() {
        Statement statement = Requests.sealed("porep-2k-synthetic")
                .with(r -> r.registeredProof = 8)
                .with(r -> r.sectorSize = 32L << 30)
                .checked();

        assertThat(statement.circuitId()).hasToString("porep-2k");
        assertThat(statement.publicInputs(0))
                .isEqualTo(Requests.sealed("porep-2k-synthetic").checked().publicInputs(0));
    }

    @ParameterizedTest
    @CsvSource({
        "StackedDrg2KiBV1_2_Feat_NonInteractivePoRep, non-interactive PoRep (StackedDrg2KiBV1_2_Feat_NonInteractivePoRep)",
        "StackedDrg1KiBV1, unknown seal proof 'StackedDrg1KiBV1'",
        "StackedDrg32GiBV1_1, vanilla_proofs must have the key StackedDrg32GiBV1",
        "StackedDrg2KiBV1, replica_id is not that of miner 1000 and sector 1",
        "a\\n\\u001b[2J, 'a\\u000a\\u001b[2J'"
    })
    void refusesAnotherName(String name, String message) {
        sealed().withPhase1(text -> text.replace("StackedDrg2KiBV1_1", name))
                .assertRefused()
                .hasMessageContaining(message);
    }

    @Test
    void refusesAnotherMinersOrSectorsReplica() {
        sealed().with(r -> r.minerId = 1001).assertRefused().hasMessageContaining("miner 1001 and sector 1");
        sealed().with(r -> r.sectorNumber = 2).assertRefused().hasMessageContaining("miner 1000 and sector 2");
    }

    /** The end is sought eight bytes at a time, with fewer than eight left after the shorter ending. */
    @Test
    void findsTheEndOfTheBase64WhereverItFalls() throws IOException {
        for (String after : List.of(",\"SectorNum\":1}", "}")) {
            for (int length = 0; length < 20; length++) {
                byte[] content = "x".repeat(length).getBytes(UTF_8);
                String text = "{\"Phase1Out\":\""
                        + Base64.getEncoder().withoutPadding().encodeToString(content) + "\"" + after;
                assertThat(Phase1Wrapper.unwrap(ByteBuffer.wrap(text.getBytes(UTF_8)), Workers.SERIAL)
                                .readAllBytes())
                        .isEqualTo(content);
            }
        }
    }

    @Test
    void refusesABadWrapper() {
        sealed().withWrapper(_ -> "").assertRefused().hasMessage("vanilla_proof: it is empty");
        sealed().withWrapper(_ -> "[]").assertRefused().hasMessage("vanilla_proof: expected an object");
        sealed().withWrapper(_ -> "{}").assertRefused().hasMessage("vanilla_proof: Phase1Out is missing");
        sealed().withWrapper(text -> text.substring(0, 5000))
                .assertRefused()
                .hasMessage("the JSON is cut short after 5000 bytes (vanilla_proof at /Phase1Out)");
        sealed().withWrapper(text -> text + "{}").assertRefused().hasMessageContaining("trailing bytes");
        sealed().withWrapper(_ -> "{\"Phase1Out\":\"e30*\"}")
                .assertRefused()
                .hasMessageContaining("not standard base64");
        sealed().with(r -> r.vanillaProof = new String(r.vanillaProof, UTF_8).getBytes(UTF_16))
                .assertRefused()
                .hasMessageContaining("must be in UTF-8");
    }

    @Test
    void refusesCutOrMalformedJson() {
        sealed().withPhase1(text -> text.substring(0, 50_000))
                .assertRefused()
                .hasMessageContainingAll(PARTITIONS + "/0/0/encoding_proof", "cut short after 50000 bytes");
        sealed().withPhase1(text -> text.replace("\"seed\":", "\"seed\"="))
                .assertRefused()
                .hasMessageContainingAll("at /seed", "malformed JSON at byte");
        sealed().withPhase1(text -> text.replace("\"ticket\"", "\"seed\""))
                .assertRefused()
                .hasMessageContaining("Duplicate field 'seed'");
    }

    @Test
    void decodingCanBeCancelledPartWay() {
        AtomicInteger loops = new AtomicInteger();
        Workers cancelling = (count, body) -> {
            if (loops.incrementAndGet() == 2) {
                throw new CancellationException();
            }
            Workers.SERIAL.forEach(count, body);
        };

        assertThatThrownBy(() -> Statements.decode(sealed().build(), cancelling))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    @Tag("slow")
    void refusesInputPastTheLimits() {
        String deep = "{\"x\":" + "[".repeat(1_000_000);
        String wide =
                IntStream.range(0, 600_000).mapToObj(i -> "\"" + i + "\":0,").collect(joining());

        sealed().withWrapper(_ -> deep).assertRefused().hasMessageContaining("nests deeper than 32 levels");
        sealed().withPhase1(_ -> deep).assertRefused().hasMessageContaining("nests deeper than 32 levels");
        sealed().withWrapper(_ -> "{" + wide).assertRefused().hasMessageContaining("more than 500000 keys");
        sealed().withWrapper(_ -> "{\"x\":{" + wide).assertRefused().hasMessageContaining("more than 500000 keys");
        sealed().with(r -> r.vanillaProof = new byte[Phase1Wrapper.MAX_BYTES + 1])
                .assertRefused()
                .hasMessageContaining("the limit is 128 MiB");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                PARTITIONS + "|expected 1 partitions, but found 0",
                PARTITIONS + "/0|expected 2 challenges, but found 1",
                CHALLENGE + "/replica_column_proofs/exp_parents|expected 8 parents, but found 7",
                CHALLENGE + "/replica_column_proofs/c_x/column/rows|expected 2 rows, but found 1",
                CHALLENGE + "/comm_d_proofs/data/Single/path/path|expected 6 path levels, but found 5",
                CHALLENGE + "/comm_r_last_proof/data/Single/path/path/1/hashes|expected 7 siblings, but found 6",
                "/comm_r|expected 32 numbers from 0 to 255"
            })
    void refusesAListOfAnotherLength(String pointer, String message) {
        edit(json -> array(json, pointer).remove(0))
                .assertRefused()
                .hasMessageStartingWith(message)
                .hasMessageEndingWith(pointer + ")");
        edit(json -> array(json, pointer).add(json.at(pointer + "/0")))
                .assertRefused()
                .hasMessageContainingAll(pointer, "but found more");
    }

    @ParameterizedTest
    @CsvSource({
        "'', comm_d",
        "'', vanilla_proofs",
        CHALLENGE + ", labeling_proofs",
        CHALLENGE + "/comm_d_proofs/data, Single",
        CHALLENGE + "/comm_d_proofs/data/Single, path",
        CHALLENGE + "/comm_d_proofs/data/Single/path/path/2, hashes",
        CHALLENGE + "/comm_d_proofs/data/Single/path/path/2, index"
    })
    void refusesAMissingMember(String pointer, String key) {
        edit(json -> ((ObjectNode) json.at(pointer)).remove(key))
                .assertRefused()
                .hasMessageContainingAll(key + " is missing", pointer);
    }

    @Test
    void refusesAValueOutOfRange() {
        String level = CHALLENGE + "/comm_r_last_proof/data/Single/path/path/1";

        edit(json -> array(json, level + "/hashes/3").set(31, 255))
                .assertRefused()
                .hasMessageStartingWith("the value is outside the field")
                .hasMessageEndingWith(level + "/hashes/3)");
        edit(json -> array(json, "/ticket").set(4, 256))
                .assertRefused()
                .hasMessageContainingAll("expected", "/ticket/4)");
        edit(json -> ((ObjectNode) json.at(level)).put("index", 8))
                .assertRefused()
                .hasMessageStartingWith("expected a number from 0 to 7, but found 8")
                .hasMessageEndingWith(level + "/index)");
        edit(json -> json.set("seed", parse(Arrays.toString(new byte[32]))))
                .assertRefused()
                .hasMessage("seed is all zero");
    }

    @ParameterizedTest
    @CsvSource({
        "/comm_r, comm_r is not the hash of comm_c and comm_r_last",
        "/seed, 'labeling_proofs are for node'",
        "/comm_d, replica_id is not that of",
        PARTITIONS + "/0/0/comm_r_last_proof/data/Single/root, comm_r is not the hash of comm_c and comm_r_last",
        CHALLENGE + "/comm_r_last_proof/data/Single/root, challenge 1: comm_r_last_proof names a root that is not",
        CHALLENGE + "/comm_r_last_proof/data/Single/leaf, challenge 1: comm_r_last_proof is a broken Merkle path",
        CHALLENGE + "/comm_d_proofs/data/Single/path/path/5/hashes/0, comm_d_proofs is a broken Merkle path",
        CHALLENGE + "/replica_column_proofs/exp_parents/2/inclusion_proof/data/Single/path/path/1/hashes/6,"
                + " challenge 1: exp_parents[2] is a broken Merkle path",
        CHALLENGE + "/replica_column_proofs/drg_parents/5/column/rows/1, drg_parents[5] has rows that do not hash"
    })
    void findsOneWrongBit(String pointer, String message) {
        edit(json -> array(json, pointer).set(0, json.at(pointer + "/0").asInt() ^ 1))
                .assertRefused()
                .hasMessageContaining(message);
    }

    @Test
    void refusesASoundPathToTheWrongParent() {
        edit(json -> {
                    ArrayNode parents = array(json, CHALLENGE + "/replica_column_proofs/exp_parents");
                    parents.set(7, parents.get(6));
                })
                .assertRefused()
                .hasMessageContaining("challenge 1: exp_parents[7] opens node 55, but must open node 45");
    }

    /** Sealing on bad memory gives sound trees over wrong values. */
    @Test
    void findsAWrongLabelOrEncodingUnderSoundPaths() {
        resealed(Fr.ZERO, Fr.ZERO).checked();
        resealed(Fr.ONE, Fr.ZERO).assertRefused().hasMessageContaining("in layer 2 does not follow from its parents");
        resealed(Fr.ZERO, Fr.ONE).assertRefused().hasMessageContaining("is not its data plus its last label");
    }

    /** The sealed sector with errors in its first challenge's last label and replica node, and trees C and R rebuilt. */
    private static Requests resealed(Fr labelError, Fr replicaError) {
        Phase1 old = decoded(sealed());
        List<PorepChallenge> challenges = old.partitions().getFirst();
        Map<Long, List<Fr>> columns = new HashMap<>();
        Map<Long, Fr> replica = new HashMap<>();
        for (PorepChallenge challenge : challenges) {
            challenge.parents().forEach(parent -> columns.put(parent.path().index(), parent.labels()));
            columns.put(challenge.node(), challenge.column().labels());
            replica.put(challenge.node(), challenge.replica().leaf());
        }
        PorepChallenge first = challenges.getFirst();
        List<Fr> labels = first.column().labels();
        columns.put(first.node(), List.of(labels.getFirst(), labels.getLast().add(labelError)));
        replica.put(first.node(), first.replica().leaf().add(replicaError));

        Map<Long, Fr> hashes = new HashMap<>();
        columns.forEach((node, column) -> hashes.put(node, Labels.columnHash(column)));
        SampleTree treeC = SampleTree.sparse(first.replica().shape(), hashes, 1, Workers.SERIAL);
        SampleTree treeR = SampleTree.sparse(first.replica().shape(), replica, 2, Workers.SERIAL);
        Map<Long, Column> opened = new HashMap<>();
        columns.forEach((node, column) -> opened.put(node, new Column(column, treeC.open(node))));
        List<PorepChallenge> reopened = new ArrayList<>();
        for (PorepChallenge challenge : challenges) {
            List<Column> parents = challenge.parents().stream()
                    .map(Column::path)
                    .map(MerklePath::index)
                    .map(node -> requireNonNull(opened.get(node)))
                    .toList();
            long node = challenge.node();
            reopened.add(new PorepChallenge(
                    node, challenge.data(), treeR.open(node), requireNonNull(opened.get(node)), parents));
        }
        Fr commR = Nodes.commR(treeC.root(), treeR.root());
        return rewrite(
                sealed(),
                new Phase1(
                        old.proof(), commR, old.commD(), old.replicaId(), old.seed(), old.ticket(), List.of(reopened)));
    }

    private static Phase1 decoded(Requests request) {
        return ((PorepStatement) request.checked()).phase1();
    }

    private static Requests rewrite(Requests request, Phase1 phase1) {
        byte[] json = Phase1Writer.write(phase1, Workers.SERIAL);
        return request.with(
                r -> r.vanillaProof = Requests.bytes(Phase1Wrapper.wrap(json, r.sectorNumber, SectorSize.KIB_2)));
    }

    private static Requests sealed() {
        return Requests.sealed("porep-2k");
    }

    private static Requests edit(Consumer<ObjectNode> change) {
        return sealed().withPhase1(text -> {
            ObjectNode json = (ObjectNode) parse(text);
            change.accept(json);
            return json.toString();
        });
    }

    private static ArrayNode array(JsonNode json, String pointer) {
        return (ArrayNode) json.at(pointer);
    }

    /** Every object's keys in the opposite order, and an unknown one among the outermost. */
    private static JsonNode reversed(JsonNode json) {
        reverseKeys(json);
        return ((ObjectNode) json).set("note", parse("{\"a\":[1,{}]}"));
    }

    private static void reverseKeys(JsonNode json) {
        json.forEach(PorepTest::reverseKeys);
        if (json instanceof ObjectNode object) {
            List<String> keys = object.propertyStream().map(Map.Entry::getKey).toList();
            keys.reversed().forEach(key -> object.set(key, object.remove(key)));
        }
    }

    private static JsonNode parse(String text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
