package cuzk4j.r1cs.synthesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.CircuitDigest;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RecorderTest {
    @Test
    void piecesGiveTheSameRowsAsRunningEachGadget() {
        Circuit inPieces = Recorder.compile(7, cs -> chain(cs, true));
        Circuit flat = Recorder.compile(7, cs -> chain(cs, false));

        assertThat(CircuitDigest.of(inPieces)).isEqualTo(CircuitDigest.of(flat));
        assertThat(inPieces.fields().words()).isEqualTo(flat.fields().words());
    }

    @Test
    void storesEachShapeOfPieceAndEachRunOfLooseRowsOnce() {
        Circuit circuit = Recorder.compile(7, cs -> chain(cs, true));

        // The first loose run and the later ones, a piece for each sign of its bit, and the input rows.
        assertThat(circuit.templates()).hasSize(2 + 2 + 1);
        assertThat(circuit.instances()).hasSize(6 + 6 + 1);
    }

    @Test
    void aVariableThatCancelsIsAbsentFromTheMatrix() {
        Circuit circuit = Recorder.compile(1, cs -> {
            Wire x = cs.allocate(Recorder.noValues());
            Numbers.define(cs, Sum.of(x).minus(x));
        });

        assertThat(circuit.inA().contains(1)).isFalse();
    }

    @Test
    void refusesAPieceThatReadsWhatItDidNotDeclare() {
        Consumer<ConstraintSystem> synthesis = cs -> {
            Wire x = cs.allocate(Recorder.noValues());
            cs.piece("copy", List.of(), () -> Numbers.define(cs, Sum.of(x)));
        };

        assertThatThrownBy(() -> Recorder.compile(1, synthesis)).hasMessageContaining("the piece copy must declare");
    }

    @Test
    void refusesAWrongCountOfInputs() {
        assertThatThrownBy(() -> Recorder.compile(8, cs -> chain(cs, true))).hasMessageContaining("ends at input 7");
    }

    /** Six links, each with a fresh bit and then a gadget that has an input of its own. */
    private static void chain(ConstraintSystem cs, boolean asPieces) {
        Wire last = cs.allocate(Recorder.noValues());
        for (int i = 0; i < 6; i++) {
            Bit fresh = Gates.bit(cs, () -> true);
            Bit bit = i % 2 == 0 ? fresh : fresh.not();
            Wire before = last;
            Supplier<Wire> link = () -> cs.pick(bit, Numbers.expose(cs, () -> Fr.ONE), before);
            last = asPieces ? cs.piece("link", List.of(Bits.generate(1, _ -> bit), before), link) : link.get();
        }
    }
}
