package cuzk4j.cuda.circuit;

import cuzk4j.cuda.circuit.CardCircuit.Side;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.backend.UnsatisfiedException;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.VariableSet;
import cuzk4j.r1cs.Witness;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Multiplies the circuit's matrices by a witness, which is uploaded a window at a time. */
public final class Evaluation {
    private static final TaskStage STAGE = TaskStage.EVALUATE;

    private record Buffers(Region firstBad, Region bits, Region values) {
        static Buffers layOut(Circuit circuit, List<WitnessWindow> windows, BumpAllocator room) {
            long widest = windows.stream().mapToLong(WitnessWindow::bytes).max().orElseThrow();
            return new Buffers(
                    room.take(Integer.BYTES),
                    room.take((long) Long.BYTES * VariableSet.wordsFor(circuit.variables())),
                    room.take((long) Fr.BYTES * circuit.inputs() + widest));
        }
    }

    private final Card card;
    private final CardCircuit tables;
    private final Witness witness;
    private final List<WitnessWindow> windows;
    private final Buffers buffers;
    private @Nullable WitnessWindow uploaded;

    public Evaluation(Card card, CardCircuit tables, Witness witness, List<WitnessWindow> windows, BumpAllocator room) {
        this.card = card;
        this.tables = tables;
        this.witness = witness;
        this.windows = windows;
        buffers = Buffers.layOut(tables.circuit(), windows, room);
    }

    public static long bytes(Circuit circuit, List<WitnessWindow> windows) {
        return BumpAllocator.measure(room -> Buffers.layOut(circuit, windows, room));
    }

    /** Fills two vectors with A·w and B·w, and stops the task if their product is not C·w. */
    public void factors(Script script, Region a, Region b) {
        script.add(STAGE, () -> {
            card.compute().fill(buffers.firstBad(), 0xff);
            card.compute().upload(witness.bits().asSlice(0, buffers.bits().bytes()), buffers.bits());
            card.compute().upload(witness.fields().asSlice(0, inputBytes()), buffers.values());
            clearPadding(a);
            clearPadding(b);
        });
        for (WitnessWindow window : windows) {
            script.add(STAGE, () -> launch("evaluateFactors", window, tables.matrices(), a, b, buffers.firstBad()));
        }
        script.add(STAGE, () -> {
            int row = card.compute().readInt(buffers.firstBad());
            if (row >= 0) {
                throw new UnsatisfiedException(row);
            }
        });
    }

    /** Fills a vector with C·w. It must come after {@link #factors}. */
    public void product(Script script, Region c) {
        script.add(STAGE, () -> clearPadding(c));
        for (WitnessWindow window : windows.reversed()) {
            script.add(STAGE, () -> launch("evaluate", window, tables.matrix(Side.C), c));
        }
    }

    /**
     * Replaces θa by θa·(b - β) + (a - α)·θb on each row, with a and b evaluated again. It must come after {@link
     * #factors}.
     */
    public void productRule(Script script, Region thetaA, Region thetaB) {
        for (WitnessWindow window : windows.reversed()) {
            script.add(STAGE, () -> launch("productRule", window, tables.matrices(), tables.centre(), thetaB, thetaA));
        }
    }

    private void launch(String kernel, WitnessWindow window, Object... more) {
        if (!window.equals(uploaded)) {
            long offset = (long) Fr.BYTES * window.firstField();
            card.compute()
                    .upload(
                            witness.fields().asSlice(offset, window.bytes()),
                            buffers.values().from(inputBytes()));
            uploaded = window;
        }
        int inputs = tables.circuit().inputs();
        List<Object> arguments = new ArrayList<>(List.of(
                buffers.bits(),
                buffers.values(),
                inputs,
                window.firstField() - inputs,
                window.firstRow(),
                window.endRow()));
        Collections.addAll(arguments, more);
        card.launch(kernel, window.endRow() - window.firstRow(), arguments.toArray());
    }

    private void clearPadding(Region vector) {
        card.compute().fill(vector.from((long) Fr.BYTES * tables.circuit().rows()), 0);
    }

    private long inputBytes() {
        return (long) Fr.BYTES * tables.circuit().inputs();
    }
}
