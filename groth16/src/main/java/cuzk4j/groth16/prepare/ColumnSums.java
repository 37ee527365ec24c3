package cuzk4j.groth16.prepare;

import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.curve.Buckets;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;

/**
 * For a range of variables, the sums of a matrix's columns times a point for each row. Coefficients of 1 and -1 are
 * plain additions; the others wait until there are enough to keep a card busy. For one thread.
 */
final class ColumnSums {
    private static final Fr MINUS_ONE = Fr.ONE.negate();
    private static final int WINDOW_ROWS = 512;
    private static final int MOST_WAITING = 1 << 16;

    /** Which product to take: ±(the side's matrices, transposed) times the rows' points. */
    record Product(Circuit circuit, Function<Template, Matrix> side, boolean negative, Points.Source rows) {}

    private final Product product;
    private final PointArithmetic arithmetic;
    private final int firstVariable;
    private final int count;
    private final Buckets<G1> sums;

    private final MemorySegment window;
    private int windowStart;
    private int windowEnd;

    private final MemorySegment waitingPoints;
    private final FrVector waitingScalars;
    private final int[] waitingSums;
    private int waiting;

    /** The arena must be a shared one, since the arithmetic may use other threads. */
    ColumnSums(Product product, PointArithmetic arithmetic, int firstVariable, int count, Arena arena) {
        this.product = product;
        this.arithmetic = arithmetic;
        this.firstVariable = firstVariable;
        this.count = count;
        sums = new Buckets<>(G1.GROUP, count, arena);
        window = Points.allocate(WINDOW_ROWS, arena);
        waitingSums = new int[Math.min(MOST_WAITING, product.circuit().rows())];
        waitingPoints = Points.allocate(waitingSums.length, arena);
        waitingScalars = new FrVector(arena.allocate((long) waitingSums.length * Fr.BYTES, Long.BYTES));
    }

    /** Adds a point to each sum. */
    void addAll(MemorySegment points) {
        for (int i = 0; i < count; i++) {
            sums.add(i, points, i, false);
        }
    }

    /** Adds what some instances' rows have in these columns. */
    void addRowsOf(List<Instance> instances) {
        for (Instance instance : instances) {
            Template template = product.circuit().template(instance);
            if (mentionsRange(instance, template)) {
                addRows(instance, product.side().apply(template));
            }
        }
    }

    MemorySegment total() {
        multiplyWaiting();
        return sums.sums();
    }

    private boolean mentionsRange(Instance instance, Template template) {
        for (int variable : instance.bindings()) {
            if (inRange(variable)) {
                return true;
            }
        }
        return inRange(0)
                || (instance.firstVariable() < firstVariable + count
                        && firstVariable < instance.firstVariable() + template.variables());
    }

    private boolean inRange(int variable) {
        return Integer.compareUnsigned(variable - firstVariable, count) < 0;
    }

    private void addRows(Instance instance, Matrix matrix) {
        int[] rowStart = matrix.rowStart();
        for (int row = 0; row < rowStart.length - 1; row++) {
            for (int term = rowStart[row]; term < rowStart[row + 1]; term++) {
                int variable = instance.variable(matrix.variable()[term]);
                if (inRange(variable)) {
                    Fr coefficient = product.circuit().coefficients().get(matrix.coefficient()[term]);
                    addTerm(variable - firstVariable, coefficient, placeInWindow(instance.firstRow() + row));
                }
            }
        }
    }

    private void addTerm(int sum, Fr coefficient, int place) {
        if (coefficient.equals(Fr.ONE)) {
            sums.add(sum, window, place, product.negative());
        } else if (coefficient.equals(MINUS_ONE)) {
            sums.add(sum, window, place, !product.negative());
        } else {
            G1.GROUP.element(waitingPoints, waiting).copyFrom(G1.GROUP.element(window, place));
            waitingScalars.set(waiting, coefficient);
            waitingSums[waiting] = sum;
            if (++waiting == waitingSums.length) {
                multiplyWaiting();
            }
        }
    }

    private int placeInWindow(int row) {
        if (row < windowStart || row >= windowEnd) {
            MemorySegment present = Points.below(product.circuit().rows(), row, window);
            product.rows().read(row, present);
            windowStart = row;
            windowEnd = row + Points.count(present);
        }
        return row - windowStart;
    }

    private void multiplyWaiting() {
        FrVector scalars = new FrVector(waitingScalars.segment().asSlice(0, (long) waiting * Fr.BYTES));
        arithmetic.multiply(Points.slice(waitingPoints, 0, waiting), scalars);
        for (int i = 0; i < waiting; i++) {
            sums.add(waitingSums[i], waitingPoints, i, product.negative());
        }
        waiting = 0;
    }
}
