package cuzk4j.filecoin.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Evaluator;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CentreTest {
    /** As Filecoin's gadgets lay it out: two numbers' bits, two compressions and the packing. */
    private static final int ROWS_OF_A_NODE = 45_379;

    /** Users' prepared keys were derived for these centres. One that moves needs a new {@link KeyFormat}. */
    @ParameterizedTest
    @CsvFileSource(resources = "centres.csv")
    void theStoredFormatsCentresNeverChange(String name, KeyFormat format, String expected) {
        Circuit circuit = CircuitId.parse(name).circuit();

        assertThat(fingerprint(circuit, format.centre(circuit))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"porep-2k, 12", "snap-2k, 37", "porep-32g, 540", "snap-32g, 1765", "wpost-2k, 0", "winning-32g, 0"})
    void everyNodeOfTreeDAndNothingElseIsCentredOnZeros(String name, int nodes) {
        assertThat(usualRows(CircuitId.parse(name).circuit()).cardinality()).isEqualTo(nodes * ROWS_OF_A_NODE);
    }

    /** snap-8m has a path above its partition. Over data, a row matches by chance, though sample leaves repeat. */
    @ParameterizedTest
    @CsvSource({
        "porep-2k, 0, 0, 1, 1",
        "snap-2k, 0, 0, 1, 1",
        "snap-8m, 0, 2, 1, 1",
        "snap-8m, 50, 3, 0.99, 0.999",
        "snap-8m, 50, 0, 0.3, 0.33",
        "porep-2k, 100, 0, 0.3, 0.33"
    })
    void theFactorsEqualTheCentreOverZerosOnly(String name, int filled, int partition, double least, double most) {
        CircuitId id = CircuitId.parse(name);
        Circuit circuit = id.circuit();
        SampleOptions options = new SampleOptions(1, 1000, 1, 3, filled);
        BitSet usual = usualRows(circuit);
        try (Arena arena = Arena.ofShared()) {
            Witness witness = new Witness(circuit, arena.allocate(Witness.bytes(circuit), Long.BYTES));
            Statements.decode(Samples.request(id.kind(), id.defaultRegisteredProof(), options, Workers.common()))
                    .fillWitness(partition, witness, Workers.common());

            BitSet matching = rowsAtCentre(witness, arena);

            matching.and(usual);
            assertThat((double) matching.cardinality() / usual.cardinality()).isBetween(least, most);
        }
    }

    private static BitSet rowsAtCentre(Witness witness, Arena arena) {
        Circuit circuit = witness.circuit();
        FrVector a = new FrVector(arena.allocate((long) circuit.rows() * Fr.BYTES, Long.BYTES));
        FrVector b = new FrVector(arena.allocate((long) circuit.rows() * Fr.BYTES, Long.BYTES));
        Evaluator evaluator = new Evaluator(witness);
        FrVector c = new FrVector(arena.allocate((long) circuit.rows() * Fr.BYTES, Long.BYTES));
        circuit.instances().forEach(instance -> evaluator.evaluate(instance, a.segment(), b.segment(), c.segment()));
        BitSet rows = new BitSet();
        circuit.centre()
                .forEach(
                        0,
                        circuit.rows(),
                        (offset, row) -> rows.set(row, offset.equals(new Centre.Offset(a.get(row), b.get(row)))));
        return rows;
    }

    private static BitSet usualRows(Circuit circuit) {
        BitSet rows = new BitSet();
        IntStream.range(0, circuit.instances().size())
                .filter(circuit.centre()::isUsual)
                .mapToObj(circuit.instances()::get)
                .forEach(instance -> rows.set(
                        instance.firstRow(),
                        instance.firstRow() + circuit.template(instance).rows()));
        return rows;
    }

    /** Σ (α + y·β)·x^row, which does not depend on how the rows are cut into instances and tables. */
    private static String fingerprint(Circuit circuit, Centre centre) {
        Fr x = Fr.GENERATOR;
        Fr y = x.pow(1L << 40);
        List<Fr> terms = centre.dictionary().stream()
                .map(offset -> offset.alpha().add(y.multiply(offset.beta())))
                .toList();
        List<Fr> byTable = centre.tables().stream()
                .map(table -> {
                    Fr sum = Fr.ZERO;
                    for (int row = table.length - 1; row >= 0; row--) {
                        sum = sum.multiply(x).add(terms.get(table[row]));
                    }
                    return sum;
                })
                .toList();
        return IntStream.range(0, circuit.instances().size())
                .mapToObj(i -> byTable.get(centre.tableOf(i))
                        .multiply(x.pow(circuit.instances().get(i).firstRow())))
                .reduce(Fr.ZERO, Fr::add)
                .toString();
    }
}
