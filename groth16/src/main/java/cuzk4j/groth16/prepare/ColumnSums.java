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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * For a range of variables, the sums of a matrix's columns times a point for each row. Coefficients of ±1 and 2 are
 * plain additions. The other products wait until there are enough to keep a card busy, and the terms of a row that have
 * one coefficient share theirs. For one thread.
 */
final class ColumnSums {
    private static final Fr MINUS_ONE = Fr.ONE.negate();
    private static final Fr TWO = Fr.of(2);
    private static final int WINDOW_ROWS = 512;
    private static final int MOST_PRODUCTS = 1 << 16;
    private static final int TERMS_PER_PRODUCT = 8;

    /** Which product to take: the side's matrices, transposed, times the rows' points. */
    record Product(Circuit circuit, Function<Template, Matrix> side, Points.Source rows) {}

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
    private int products;

    /** Each term that waits: the sum that it goes to, and which product it is. */
    private final int[] sumOfTerm;

    private final int[] productOfTerm;
    private int terms;

    /** The waiting products of the present row, by the index of their coefficient. */
    private final Map<Integer, Integer> productsOfRow = new HashMap<>();

    /** The arena must be a shared one, since the arithmetic may use other threads. */
    ColumnSums(Product product, PointArithmetic arithmetic, int firstVariable, int count, Arena arena) {
        this.product = product;
        this.arithmetic = arithmetic;
        this.firstVariable = firstVariable;
        this.count = count;
        sums = new Buckets<>(G1.GROUP, count, arena);
        window = Points.allocate(WINDOW_ROWS, arena);
        int room = Math.min(MOST_PRODUCTS, product.circuit().rows());
        waitingPoints = Points.allocate(room, arena);
        waitingScalars = new FrVector(arena.allocate((long) room * Fr.BYTES, Long.BYTES));
        sumOfTerm = new int[TERMS_PER_PRODUCT * room];
        productOfTerm = new int[sumOfTerm.length];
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
        int endRow = instance.firstRow() + rowStart.length - 1;
        for (int row = 0; row < rowStart.length - 1; row++) {
            if (!productsOfRow.isEmpty()) {
                productsOfRow.clear();
            }
            for (int term = rowStart[row]; term < rowStart[row + 1]; term++) {
                int variable = instance.variable(matrix.variable()[term]);
                if (inRange(variable)) {
                    int place = placeInWindow(instance.firstRow() + row, endRow);
                    addTerm(variable - firstVariable, matrix.coefficient()[term], place);
                }
            }
        }
    }

    private void addTerm(int sum, int index, int place) {
        Fr coefficient = product.circuit().coefficients().get(index);
        if (coefficient.equals(Fr.ONE)) {
            sums.add(sum, window, place, false);
        } else if (coefficient.equals(MINUS_ONE)) {
            sums.add(sum, window, place, true);
        } else if (coefficient.equals(TWO)) {
            sums.add(sum, window, place, false);
            sums.add(sum, window, place, false);
        } else {
            sumOfTerm[terms] = sum;
            productOfTerm[terms++] = productsOfRow.computeIfAbsent(index, _ -> addProduct(coefficient, place));
            if (products == waitingScalars.size() || terms == sumOfTerm.length) {
                multiplyWaiting();
            }
        }
    }

    private int addProduct(Fr coefficient, int place) {
        G1.GROUP.element(waitingPoints, products).copyFrom(G1.GROUP.element(window, place));
        waitingScalars.set(products, coefficient);
        return products++;
    }

    /** Reads no further than the instance's end, since the rows after it may have been deleted. */
    private int placeInWindow(int row, int endRow) {
        if (row < windowStart || row >= windowEnd) {
            MemorySegment present = Points.below(endRow, row, window);
            product.rows().read(row, present);
            windowStart = row;
            windowEnd = row + Points.count(present);
        }
        return row - windowStart;
    }

    private void multiplyWaiting() {
        FrVector scalars = new FrVector(waitingScalars.segment().asSlice(0, (long) products * Fr.BYTES));
        arithmetic.multiply(Points.slice(waitingPoints, 0, products), scalars);
        for (int term = 0; term < terms; term++) {
            sums.add(sumOfTerm[term], waitingPoints, productOfTerm[term], false);
        }
        products = 0;
        terms = 0;
        productsOfRow.clear();
    }
}
