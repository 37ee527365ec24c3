package cuzk4j.r1cs.synthesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.math.poseidon.Poseidon;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Watermark;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FastFillerTest {
    /** Tiny parts make threads meet in the same words all the time. */
    @ParameterizedTest
    @CsvSource({"20000,20000,1", "20000,7,3", "130,1,63", "130,129,64", "130,65,200"})
    void partsAndTheirCopiesShareWordsSafely(int count, int distinct, int bits) {
        Trial<Wire> trial = Trial.of(1 + count, cs -> {
            Wire common = cs.allocate(() -> Fr.of(5));
            cs.finishWith(count, distinct, (part, i) -> {
                Bits random = part.bits(bits, () -> new Random(i).longs(4).toArray());
                Wire input = Numbers.expose(part, () -> Fr.of(i));
                part.pick(random.get(0), input, common);
            });
            return common;
        });

        assertThat(trial.witness().value(count)).isEqualTo(Fr.of(distinct - 1L));
    }

    @ParameterizedTest
    @CsvSource({"-1,true", "0,false", "9,false"})
    void reportsUnequalSidesInAnyPart(int damagedPart, boolean allEqual) {
        Consumer<ConstraintSystem> synthesis = cs -> cs.finishWith(
                10, 10, (part, i) -> part.equate(part.allocate(() -> Fr.of(i == damagedPart ? 2 : 1)), Wire.ONE));
        Witness witness = Trial.dirtyWitness(Recorder.compile(1, synthesis), 0);

        assertThat(FastFiller.fill(witness, Workers.common(), synthesis)).isEqualTo(allEqual);
    }

    /** A trial holds the fast filler's bytes equal to the plain one's. */
    @Test
    void copiesATraceOnlyForTheSameHashOfTheSameValues() {
        Poseidon tree = Poseidon.of(2);
        Trial<Wire> trial = Trial.of(1, cs -> {
            List<Wire> pair = Numbers.allocate(cs, 2, Fr::of);
            cs.poseidon(tree, pair);
            cs.poseidon(tree, pair.reversed());
            cs.poseidon(Poseidon.of(2, Fr.of(9)), pair);
            return cs.poseidon(tree, Numbers.allocate(cs, 2, Fr::of));
        });

        assertThat(trial.witness().value(trial.witness().circuit().variables() - 1))
                .isEqualTo(tree.hash(Fr.ZERO, Fr.ONE));
    }

    /** Each pair of parts is written in the wrong order. The last two parts are copies. */
    @Test
    void theWatermarkStopsAtTheFirstPartThatIsMissing() {
        Consumer<ConstraintSystem> synthesis =
                cs -> cs.finishWith(6, 4, (part, _) -> Numbers.allocate(part, 10, Fr::of));
        Circuit circuit = Recorder.compile(1, synthesis);
        List<Long> reached = new ArrayList<>();
        List<Integer> milestones = new ArrayList<>();
        Watermark watermark = new Watermark(30, () -> milestones.add(reached.size()));
        MemorySegment memory = MemorySegment.ofArray(new long[(int) Witness.bytes(circuit) / Long.BYTES]);
        Workers swapping = (count, body) -> IntStream.range(0, count).forEach(i -> {
            body.accept(i ^ 1);
            reached.add(IntStream.rangeClosed(1, 70)
                    .filter(variable -> watermark.await(variable, Duration.ZERO))
                    .count());
        });

        FastFiller.fill(new Witness(circuit, memory, watermark), swapping, synthesis);

        assertThat(reached).containsExactly(1L, 21L, 21L, 41L, 41L, 61L);
        assertThat(milestones).containsExactly(3);
    }

    @Test
    void refusesPartsOfDifferentSizes() {
        Consumer<ConstraintSystem> synthesis =
                cs -> cs.finishWith(2, 2, (part, i) -> Numbers.allocate(part, 1 + 2 * i, Fr::of));
        Witness witness = Trial.dirtyWitness(Recorder.compile(1, synthesis), 0);

        assertThatThrownBy(() -> FastFiller.fill(witness, Workers.SERIAL, synthesis))
                .hasMessageContaining("should end at");
    }
}
