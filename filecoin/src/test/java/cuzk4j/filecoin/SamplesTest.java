package cuzk4j.filecoin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Workers;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class SamplesTest {
    /** The slow samples at 32 GiB take no path that those at 64 GiB do not. */
    static List<JsonNode> circuits() {
        List<String> slow = List.of("porep-32g", "snap-32g", "snap-512m");
        return Vectors.lines("circuits.jsonl").stream()
                .filter(circuit -> !slow.contains(circuit.get("circuit").asText()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("circuits")
    @Tag("slow")
    void aSamplePassesTheCheckAndHasTheCircuitsNumberOfInputs(JsonNode circuit) {
        CircuitId id = CircuitId.parse(circuit.get("circuit").asText());

        Statement statement = Requests.sample(id.kind(), id.defaultRegisteredProof(), Math.min(3, id.sectors()))
                .checked();

        assertThat(statement.circuitId()).isEqualTo(id);
        assertThat(statement.publicInputs(statement.partitions() - 1))
                .hasSize(circuit.get("inputs").asInt() - 1);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void aSampleDependsOnItsSeedAndNotOnTheThreads(ProofKind kind) {
        long proof = new CircuitId(kind, SectorSize.KIB_2).defaultRegisteredProof();
        ProofRequest sample = Samples.request(kind, proof, new SampleOptions(1, 1000, 1, 5), Workers.SERIAL);

        assertThat(Samples.request(kind, proof, new SampleOptions(1, 1000, 1, 5), Workers.common()))
                .isEqualTo(sample);
        assertThat(Samples.request(kind, proof, new SampleOptions(1, 1000, 1, 6), Workers.SERIAL))
                .isNotEqualTo(sample);
    }

    /** Among 64 nodes, challenges soon repeat, hit node 1, or are each other's parents. */
    @Test
    @Tag("slow")
    void tinySectorsPassWhateverTheChallenges() {
        for (int seed = 0; seed < 100; seed++) {
            SampleOptions options = new SampleOptions(1, 1L << (seed % 64), seed, seed);
            Requests request = new Requests(Samples.request(ProofKind.POREP, 5L * (seed % 2), options, Workers.SERIAL));

            assertThat(request.checked().partitions()).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POREP, 13, 1, 1, its challenges depend on comm_r",
        "POREP, 15, 1, 1, its challenges depend on comm_r",
        "POREP, 20, 1, 1, registered_proof 20 is not one of PoRep's",
        "SNAP, 0, 2, 1, from 1 to 1 for snap-2k",
        "WINDOW_POST, 13, 2350, 1, from 1 to 2349 for wpost-32g",
        "WINDOW_POST, 13, 0, 1, from 1 to 2349 for wpost-32g",
        "WINDOW_POST, 10, 2, -1, would not fit 64 bits"
    })
    void saysWhyThereIsNoSuchSample(ProofKind kind, long proof, int sectors, long sector, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> Samples.request(kind, proof, new SampleOptions(sectors, 1000, sector, 0), Workers.SERIAL))
                .withMessageContaining(message);
    }
}
