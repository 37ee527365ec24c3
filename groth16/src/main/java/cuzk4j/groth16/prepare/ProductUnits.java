package cuzk4j.groth16.prepare;

import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Template;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How a {@link ProductStep} is cut up. Unit 0 holds the inputs, and each further one a range of the auxiliary variables.
 * The rows' points lie in files of as many. A row mentions few variables that come after it, so these files can be
 * deleted about as fast as the result grows.
 */
final class ProductUnits {
    static final int LEAST_LOG_SIZE = 6;

    private final Circuit circuit;
    private final int logSize;

    /** For each file of rows, the last unit that reads it. */
    private final int[] lastReader;

    ProductUnits(Circuit circuit) {
        this.circuit = circuit;
        logSize = Math.max(LEAST_LOG_SIZE, Tile.logPoints(circuit.logDomain()));
        lastReader = new int[Math.ceilDiv(circuit.rows(), 1 << logSize)];
        for (Instance instance : circuit.instances()) {
            Template template = circuit.template(instance);
            int lastOwn = template.variables() == 0 ? 0 : instance.variable(template.width() - 1);
            int unit = unitOf(Arrays.stream(instance.bindings()).reduce(lastOwn, Math::max));
            int endRow = instance.firstRow() + template.rows();
            for (int file = instance.firstRow() >> logSize; file << logSize < endRow; file++) {
                lastReader[file] = Math.max(lastReader[file], unit);
            }
        }
    }

    int count() {
        return 1 + Math.ceilDiv(circuit.aux(), 1 << logSize);
    }

    /** The logarithm of the number of variables in a unit, and of rows in a file. */
    int logSize() {
        return logSize;
    }

    /** A vector of up to so many points, whose file i holds range i. */
    WorkVector vector(Path stem, int size) {
        return new WorkVector(stem, size, logSize, Integer.SIZE - Integer.numberOfLeadingZeros(size >> logSize));
    }

    /** The files of rows that no later unit reads. */
    IntStream rowFilesDoneWith(int unit) {
        return IntStream.range(0, lastReader.length).filter(file -> lastReader[file] == unit);
    }

    /** The most points that the rows and the result ever have on the disk together. */
    long mostPoints() {
        long rows = circuit.rows();
        long most = 0;
        for (int unit = 0; unit < count(); unit++) {
            most = Math.max(most, rows + circuit.inputs() + Math.min(circuit.aux(), (long) unit << logSize));
            rows -= rowFilesDoneWith(unit)
                    .map(file -> Math.min(1 << logSize, circuit.rows() - (file << logSize)))
                    .sum();
        }
        return most;
    }

    private int unitOf(int variable) {
        return variable < circuit.inputs() ? 0 : 1 + ((variable - circuit.inputs()) >> logSize);
    }
}
