package cuzk4j.filecoin.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.Vectors;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Evaluator;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Witness;
import cuzk4j.r1cs.WitnessDigest;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WitnessTest {
    static List<JsonNode> vectors() {
        return Vectors.lines("witnesses.jsonl");
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void hasTheLibrarysDigest(JsonNode expected) {
        Statement statement =
                Statements.decode(Vectors.request(expected.get("request").asText()));

        assertThat(WitnessDigest.of(fill(statement, expected.get("partition").asInt())))
                .isEqualTo(new WitnessDigest(
                        expected.get("zeros").asInt(),
                        expected.get("ones").asInt(),
                        expected.get("inputsDigest").asText(),
                        expected.get("auxDigest").asText()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k", "wpost-2k-short", "winning-2k"})
    void theFastPathWritesThePlainPathsBytes(String name) {
        Statement statement = sealed(name);
        Witness plain = dirtyWitness(statement, 0x55);
        statement.fillWitnessPlainly(0, plain);

        Witness fast = fill(statement, 0);

        assertThat(fast.bits().mismatch(plain.bits())).isEqualTo(-1);
        assertThat(fast.fields().mismatch(plain.fields())).isEqualTo(-1);
    }

    /** These have what 2 KiB lacks: a partition's number, a choice of h, and a binary level at the top of tree R. */
    @ParameterizedTest
    @CsvSource({"snap-8m,2", "wpost-512m,0", "winning-64g,0"})
    @Tag("slow")
    void aLargerSampleSatisfiesItsCircuitWithTheChainsInputs(String name, int partition) {
        CircuitId id = CircuitId.parse(name);
        SampleOptions options = new SampleOptions(1, 1000, 1, 0);
        Statement statement =
                Statements.decode(Samples.request(id.kind(), id.defaultRegisteredProof(), options, Workers.common()));

        Witness witness = fill(statement, partition);

        assertThat(new Evaluator(witness).firstUnsatisfied()).isEmpty();
        assertThat(IntStream.range(1, id.circuit().inputs()).mapToObj(witness::value))
                .containsExactlyElementsOf(statement.publicInputs(partition));
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k-short", "winning-2k"})
    @Tag("slow")
    void spoilingAnInputOrAnyOtherVariableBreaksARow(String name) {
        Witness witness = fill(sealed(name), 0);
        Circuit circuit = witness.circuit();
        assertThat(new Evaluator(witness).firstUnsatisfied()).isEmpty();

        Random random = new Random(1);
        IntStream inputs = IntStream.range(1, circuit.inputs());
        IntStream anyVariables = random.ints(50, circuit.inputs(), circuit.variables());
        IntStream numbers =
                random.ints(50, circuit.inputs(), circuit.fields().size()).map(circuit.fields()::select);
        IntStream.concat(inputs, IntStream.concat(anyVariables, numbers))
                .forEach(variable -> assertThat(breaksARow(witness, variable))
                        .as("spoiling variable %d", variable)
                        .isTrue());
    }

    private static boolean breaksARow(Witness witness, int variable) {
        Fr honest = witness.value(variable);
        witness.set(variable, Fr.ONE.subtract(honest));
        Evaluator evaluator = new Evaluator(witness);
        boolean broken = witness.circuit().instances().stream()
                .filter(instance -> reads(witness.circuit(), instance, variable))
                .anyMatch(instance -> evaluator.firstUnsatisfied(instance).isPresent());
        witness.set(variable, honest);
        return broken;
    }

    private static boolean reads(Circuit circuit, Instance instance, int variable) {
        int own = variable - instance.firstVariable();
        return (own >= 0 && own < circuit.templates().get(instance.template()).variables())
                || Arrays.stream(instance.bindings()).anyMatch(bound -> bound == variable);
    }

    private static Statement sealed(String name) {
        return Statements.decode(Vectors.request("requests/" + name + ".json"));
    }

    private static Witness fill(Statement statement, int partition) {
        Witness witness = dirtyWitness(statement, 0xff);
        statement.fillWitness(partition, witness, Workers.common());
        return witness;
    }

    private static Witness dirtyWitness(Statement statement, int dirt) {
        Circuit circuit = statement.circuitId().circuit();
        long[] memory = new long[(int) (Witness.bytes(circuit) / Long.BYTES)];
        return new Witness(circuit, MemorySegment.ofArray(memory).fill((byte) dirt));
    }
}
