package cuzk4j.cuda.circuit;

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

/**
 * Multiplies the circuit's matrices by a witness. One kernel looks up the rows that have a truth table. Another sums the
 * rest, for which the witness's field values are uploaded a window at a time.
 */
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
            lookUp("lookUpFactors", a, b, buffers.firstBad());
        });
        for (WitnessWindow window : windows) {
            script.add(STAGE, () -> sum("sumFactors", window, a, b, buffers.firstBad()));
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
        script.add(STAGE, () -> {
            clearPadding(c);
            lookUp("lookUpProduct", c);
        });
        for (WitnessWindow window : windows.reversed()) {
            script.add(STAGE, () -> sum("sumProduct", window, c));
        }
    }

    /**
     * Replaces θa by θa·(b - β) + (a - α)·θb on each row, with a and b evaluated again. It must come after {@link
     * #factors}.
     */
    public void productRule(Script script, Region thetaA, Region thetaB) {
        script.add(STAGE, () -> lookUp("lookUpRule", tables.centre(), thetaB, thetaA));
        for (WitnessWindow window : windows.reversed()) {
            script.add(STAGE, () -> sum("sumRule", window, tables.centre(), thetaB, thetaA));
        }
    }

    private void lookUp(String kernel, Object... more) {
        int rows = tables.circuit().rows();
        launch(kernel, rows, List.of(rows), more);
    }

    private void sum(String kernel, WitnessWindow window, Object... more) {
        int first = tables.work().firstSlot(window.firstInstance());
        int end = tables.work().firstSlot(window.endInstance());
        if (first == end) {
            return;
        }
        if (!window.equals(uploaded)) {
            long offset = (long) Fr.BYTES * window.firstField();
            card.compute()
                    .upload(
                            witness.fields().asSlice(offset, window.bytes()),
                            buffers.values().from(inputBytes()));
            uploaded = window;
        }
        int inputs = tables.circuit().inputs();
        launch(kernel, end - first, List.of(buffers.values(), inputs, window.firstField() - inputs, first, end), more);
    }

    private void launch(String kernel, int threads, List<Object> own, Object... more) {
        List<Object> arguments =
                new ArrayList<>(List.of(tables.matrices(), tables.work().descriptor(), buffers.bits()));
        arguments.addAll(own);
        Collections.addAll(arguments, more);
        card.launch(kernel, threads, arguments.toArray());
    }

    private void clearPadding(Region vector) {
        card.compute().fill(vector.from((long) Fr.BYTES * tables.circuit().rows()), 0);
    }

    private long inputBytes() {
        return (long) Fr.BYTES * tables.circuit().inputs();
    }
}
