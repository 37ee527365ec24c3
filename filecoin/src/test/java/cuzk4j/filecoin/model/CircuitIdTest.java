package cuzk4j.filecoin.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import cuzk4j.filecoin.Vectors;
import cuzk4j.filecoin.params.ParameterManifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CircuitIdTest {
    @Test
    void theNamesAreTheReferences() {
        assertThat(Vectors.lines("circuits.jsonl"))
                .map(circuit -> CircuitId.parse(circuit.get("circuit").asText()))
                .containsExactlyInAnyOrderElementsOf(CircuitId.all());
    }

    @Test
    void everyCircuitHasPublishedFilesOfItsOwn() {
        ParameterManifest manifest = ParameterManifest.official();

        assertThat(CircuitId.all()).map(id -> manifest.parameters(id).cid()).doesNotHaveDuplicates();
        assertThat(CircuitId.all())
                .map(id -> manifest.verifyingKey(id).digest())
                .doesNotHaveDuplicates()
                .allMatch(digest -> digest.matches("[0-9a-f]{32}"));
    }

    @ParameterizedTest
    @CsvSource({
        "porep-32g, 8, 10, 1, 82a357d2",
        "porep-512m, 7, 1, 1, 6babf46c",
        "snap-8m, 1, 4, 1, 92180959",
        "snap-64g, 4, 16, 1, 102e1444",
        "wpost-32g, 13, 1, 2349, 0377ded6",
        "wpost-64g, 14, 1, 2300, 2627e400",
        "winning-2k, 0, 1, 1, 3ea05428"
    })
    void knowsFilecoinsFigures(String name, long proof, int partitions, int sectors, String nameHash) {
        CircuitId id = CircuitId.parse(name);

        assertThat(id).hasToString(name).isEqualTo(CircuitId.of(id.kind(), proof));
        assertThat(id.defaultRegisteredProof()).isEqualTo(proof);
        assertThat(id.partitions()).isEqualTo(partitions);
        assertThat(id.sectors()).isEqualTo(sectors);
        assertThat(id.fileStem()).contains("-" + nameHash);
    }

    @ParameterizedTest
    @CsvSource({"porep, such as porep-32g", "seal-32g, 'porep, snap, wpost or winning'", "porep-1k, 32g or 64g"})
    void aWrongNameGetsTheChoices(String name, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CircuitId.parse(name))
                .withMessageContaining(message);
    }
}
