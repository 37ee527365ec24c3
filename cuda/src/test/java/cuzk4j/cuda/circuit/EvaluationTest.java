package cuzk4j.cuda.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.cuda.TestCard;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.backend.UnsatisfiedException;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.poseidon.Poseidon;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Evaluator;
import cuzk4j.r1cs.Witness;
import cuzk4j.r1cs.synthesis.Bits;
import cuzk4j.r1cs.synthesis.ConstraintSystem;
import cuzk4j.r1cs.synthesis.Numbers;
import cuzk4j.r1cs.synthesis.PlainFiller;
import cuzk4j.r1cs.synthesis.Recorder;
import cuzk4j.r1cs.synthesis.Sha256Gadget;
import cuzk4j.r1cs.synthesis.Wire;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The card's evaluation against the host's, on the real gadgets: truth tables, long rows and field values. */
class EvaluationTest {
    private static final Fr USUAL = Fr.of(77);
    private static final Circuit CIRCUIT = Recorder.compile(2, cs -> synthesize(cs, USUAL));
    private static final long VECTOR_BYTES = (long) Fr.BYTES << CIRCUIT.logDomain();

    private final TestCard test = new TestCard();
    private final Region x = test.memory.allocate(VECTOR_BYTES);
    private final Region y = test.memory.allocate(VECTOR_BYTES);

    @AfterEach
    void close() {
        test.close();
    }

    @ParameterizedTest
    @CsvSource({"77, 1000000", "123456789, 3200"})
    void everyVectorEqualsTheHosts(long input, long windowBytes) {
        Witness witness = witness(Fr.of(input));
        Evaluation evaluation = evaluation(witness, windowBytes);
        FrVector a = vector();
        FrVector b = vector();
        FrVector c = vector();
        Evaluator host = new Evaluator(witness);
        CIRCUIT.instances().forEach(instance -> host.evaluate(instance, a.segment(), b.segment(), c.segment()));

        run(script -> evaluation.factors(script, x, y));
        assertHolds(x, a);
        assertHolds(y, b);

        run(script -> evaluation.product(script, y));
        assertHolds(y, c);

        // Any two vectors can stand for θa and θb, and a and c are on the card.
        FrVector s = vector();
        CIRCUIT.centre().forEach(0, CIRCUIT.rows(), (offset, row) -> {
            Fr first = a.get(row).multiply(b.get(row).subtract(offset.beta()));
            s.set(row, first.add(a.get(row).subtract(offset.alpha()).multiply(c.get(row))));
        });
        run(script -> evaluation.productRule(script, x, y));
        assertHolds(x, s);
    }

    @Test
    void aSpoiledVariableBreaksTheRowThatTheHostNames() {
        Witness witness = witness(USUAL);
        IntStream anywhere = new Random(1).ints(5, CIRCUIT.inputs(), CIRCUIT.variables());
        IntStream.concat(anywhere, IntStream.of(1, CIRCUIT.variables() - 1)).forEach(variable -> {
            Fr honest = witness.value(variable);
            witness.set(variable, Fr.ONE.subtract(honest));
            int row = new Evaluator(witness).firstUnsatisfied().orElseThrow();
            Evaluation evaluation = evaluation(witness, Long.MAX_VALUE);

            assertThatThrownBy(() -> run(script -> evaluation.factors(script, x, y)))
                    .isInstanceOf(UnsatisfiedException.class)
                    .hasMessageEndingWith(" " + row);
            witness.set(variable, honest);
        });
    }

    private static void synthesize(ConstraintSystem cs, Fr input) {
        Wire number = Numbers.expose(cs, () -> input);
        Wire digest = cs.usually("digest", List.of(number), List.of(USUAL), system -> {
            Bits message = Numbers.unpack(system, number).slice(0, 256);
            return Numbers.pack(system, Sha256Gadget.digest(system, message).slice(0, Numbers.CAPACITY));
        });
        Wire picked = cs.pick(cs.bits(1, () -> new long[] {1}).get(0), digest, number);
        Wire _ = cs.poseidon(Poseidon.of(2), List.of(picked, number));
    }

    private static Witness witness(Fr input) {
        Witness witness = new Witness(CIRCUIT, Arena.ofAuto().allocate(Witness.bytes(CIRCUIT), Long.BYTES));
        PlainFiller.fill(witness, cs -> synthesize(cs, input));
        return witness;
    }

    private Evaluation evaluation(Witness witness, long windowBytes) {
        List<WitnessWindow> windows = WitnessWindow.split(CIRCUIT, windowBytes);
        BumpAllocator room = new BumpAllocator(
                test.memory.allocate(CardCircuit.bytes(CIRCUIT, true) + Evaluation.bytes(CIRCUIT, windows)));
        CardCircuit tables = new CardCircuit(CIRCUIT, KeyFormat.NEWEST, room);
        run(script -> tables.upload(script, test.card));
        return new Evaluation(test.card, tables, witness, windows, room);
    }

    private static FrVector vector() {
        return new FrVector(Arena.ofAuto().allocate(VECTOR_BYTES, Long.BYTES));
    }

    private void assertHolds(Region found, FrVector expected) {
        assertThat(test.card.compute().read(found.first(VECTOR_BYTES)).mismatch(expected.segment()))
                .isEqualTo(-1);
    }

    private void run(Consumer<Script> writer) {
        Script script = new Script();
        writer.accept(script);
        script.steps().forEach(step -> step.work().run());
        test.card.compute().synchronize();
    }
}
