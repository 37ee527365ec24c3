package cuzk4j.filecoin.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk4j.filecoin.Vectors;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.CircuitDigest;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The compiled circuits against Filecoin's own. Hashing the large ones is left to the conformance run. */
class CircuitDigestsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "porep-8m",
                "snap-8m",
                "wpost-8m",
                "wpost-512m",
                "winning-8m",
                "winning-512m",
                "winning-32g",
                "winning-64g"
            })
    @Tag("slow")
    void aLargerOneHasTheLibrarysDigest(String id) {
        hasTheLibrarysDigest(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k", "winning-2k"})
    void hasTheLibrarysDigest(String id) {
        JsonNode expected = vector(id);
        List<Long> terms =
                expected.get("terms").valueStream().map(JsonNode::asLong).toList();

        assertThat(CircuitDigest.of(CircuitId.parse(id).circuit()))
                .isEqualTo(new CircuitDigest(
                        expected.get("inputs").asInt(),
                        expected.get("aux").asInt(),
                        expected.get("constraints").asInt(),
                        expected.get("auxInA").asInt(),
                        expected.get("auxInB").asInt(),
                        terms,
                        expected.get("digest").asText()));
    }

    /** The densities are the lengths of the arrays in the official parameter files. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "porep-512m",
                "porep-32g",
                "porep-64g",
                "snap-512m",
                "snap-32g",
                "snap-64g",
                "wpost-32g",
                "wpost-64g"
            })
    @Tag("slow")
    void hasTheLibrarysSizesAndDensities(String id) {
        JsonNode expected = vector(id);
        int inputs = expected.get("inputs").asInt();

        Circuit circuit = CircuitId.parse(id).circuit();

        assertThat(circuit.inputs()).isEqualTo(inputs);
        assertThat(circuit.aux()).isEqualTo(expected.get("aux").asInt());
        assertThat(circuit.constraints()).isEqualTo(expected.get("constraints").asInt());
        assertThat(circuit.inA().size())
                .isEqualTo(inputs + expected.get("auxInA").asInt());
        assertThat(circuit.inB().size()).isEqualTo(1 + expected.get("auxInB").asInt());
    }

    private static JsonNode vector(String id) {
        return Vectors.lines("circuits.jsonl").stream()
                .filter(line -> line.get("circuit").asText().equals(id))
                .findFirst()
                .orElseThrow();
    }
}
