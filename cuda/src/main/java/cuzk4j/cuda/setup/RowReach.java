package cuzk4j.cuda.setup;

import cuzk4j.cuda.circuit.BaseRange;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Template;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Bounds the rows in which a range of variables can occur, so that a set-up need not read every row for each block. */
final class RowReach {
    private static final int BAND_BITS = 10;

    private final int[] firstRows;
    private final int[] endRows;

    RowReach(Circuit circuit) {
        firstRows = new int[(circuit.variables() >> BAND_BITS) + 1];
        endRows = new int[firstRows.length];
        Arrays.fill(firstRows, circuit.rows());
        reach(0, 0, circuit.rows());
        for (Instance instance : circuit.instances()) {
            Template template = circuit.templates().get(instance.template());
            int endRow = instance.firstRow() + template.rows();
            for (int variable : instance.bindings()) {
                reach(variable >> BAND_BITS, instance.firstRow(), endRow);
            }
            int end = instance.firstVariable() + template.variables();
            for (int band = instance.firstVariable() >> BAND_BITS; band << BAND_BITS < end; band++) {
                reach(band, instance.firstRow(), endRow);
            }
        }
    }

    int firstRow(BaseRange range) {
        return bands(firstRows, range).min().orElseThrow();
    }

    int endRow(BaseRange range) {
        return Math.max(firstRow(range), bands(endRows, range).max().orElseThrow());
    }

    private void reach(int band, int firstRow, int endRow) {
        firstRows[band] = Math.min(firstRows[band], firstRow);
        endRows[band] = Math.max(endRows[band], endRow);
    }

    private static IntStream bands(int[] rows, BaseRange range) {
        return Arrays.stream(rows, range.firstVariable() >> BAND_BITS, ((range.endVariable() - 1) >> BAND_BITS) + 1);
    }
}
