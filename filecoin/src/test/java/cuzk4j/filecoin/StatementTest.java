package cuzk4j.filecoin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk4j.filecoin.merkle.Sha256;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest {
    static List<JsonNode> vectors() {
        return Vectors.lines("witnesses.jsonl");
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void aSealedSectorPassesAndHasTheLibrarysPublicInputs(JsonNode expected) {
        Statement statement =
                new Requests(Vectors.request(expected.get("request").asText())).checked();

        MessageDigest digest = Sha256.create();
        digest.update(Fr.ONE.toBytes());
        statement.publicInputs(0).forEach(input -> digest.update(input.toBytes()));
        assertThat(HexFormat.of().formatHex(digest.digest()))
                .isEqualTo(expected.get("inputsDigest").asText());
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k", "winning-2k"})
    void decodingLeavesTheRequestAsItWas(String name) {
        ProofRequest request = Requests.sealed(name).build();

        Statement statement = Statements.decode(request, Workers.common());
        request.contentDigest();

        assertThat(request).isEqualTo(Requests.sealed(name).build());
        assertThat(statement.circuitId()).hasToString(name);
    }

    @Test
    void everyFieldAndEveryBoundaryEntersTheContentDigest() {
        Stream<Consumer<Requests>> changes = Stream.of(
                _ -> {},
                r -> r.kind = ProofKind.WINNING_POST,
                r -> r.registeredProof++,
                r -> r.sectorSize++,
                r -> r.sectorNumber++,
                r -> r.minerId++,
                r -> r.partitionIndex++,
                r -> r.vanillaProof = new byte[1],
                r -> r.randomness[0]++,
                r -> r.commROld = new byte[1],
                r -> r.commRNew = new byte[1],
                r -> r.commDNew = new byte[1],
                r -> r.entries.get(1)[99]++,
                r -> r.entries.add(new byte[0]),
                r -> {
                    byte[] last = r.entries.removeLast();
                    r.entries.add(Arrays.copyOf(last, 10));
                    r.entries.add(Arrays.copyOfRange(last, 10, last.length));
                });

        assertThat(changes.map(change -> digest(Requests.sealed("wpost-2k").with(change))))
                .doesNotHaveDuplicates()
                .startsWith(digest(Requests.sealed("wpost-2k")));
    }

    private static String digest(Requests request) {
        return HexFormat.of().formatHex(request.build().contentDigest());
    }
}
