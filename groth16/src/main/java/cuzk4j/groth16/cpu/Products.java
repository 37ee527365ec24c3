package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Products of a circuit's matrices with vectors of any scalars. */
final class Products {
    private static final int LIMBS = Fr.BYTES / Long.BYTES;

    private final TaskStage stage;
    private final Circuit circuit;
    private final long[] coefficients;

    Products(TaskStage stage, Circuit circuit) {
        this.stage = stage;
        this.circuit = circuit;
        coefficients = new long[LIMBS * circuit.coefficients().size()];
        for (int i = 0; i < circuit.coefficients().size(); i++) {
            circuit.coefficients().get(i).store(coefficients, i);
        }
    }

    /** Sets each row's element to the matrix's row times the variables' values. */
    Phase multiply(Function<Template, Matrix> side, IntFunction<Fr> variables, FrVector rows) {
        List<Instance> instances = circuit.instances();
        return Phase.of(stage, 3L * circuit.rows(), instances.size(), i -> {
            Instance instance = instances.get(i);
            Template template = circuit.template(instance);
            Matrix matrix = side.apply(template);
            for (int row = 0; row < template.rows(); row++) {
                Fr sum = Fr.ZERO;
                for (int term = matrix.rowStart()[row]; term < matrix.rowStart()[row + 1]; term++) {
                    Fr value = variables.apply(instance.variable(matrix.variable()[term]));
                    sum = sum.add(value.multiply(circuit.coefficients().get(matrix.coefficient()[term])));
                }
                rows.set(instance.firstRow() + row, sum);
            }
        });
    }

    /** Adds to each variable's element the matrix's column times the rows' values. */
    Phase addTransposed(Function<Template, Matrix> side, FrVector rows, FrVector columns) {
        List<Instance> instances = circuit.instances();
        return Phase.of(stage, 3L * circuit.rows(), instances.size(), i -> {
            Instance instance = instances.get(i);
            Template template = circuit.template(instance);
            addColumns(columns, instance, columnSums(instance, template, side.apply(template), rows));
        });
    }

    /** In the template's numbering. */
    private long[] columnSums(Instance instance, Template template, Matrix matrix, FrVector rows) {
        long[] sums = new long[LIMBS * template.width()];
        long[] value = new long[LIMBS];
        long[] term = new long[LIMBS];
        for (int row = 0; row < template.rows(); row++) {
            rows.get(instance.firstRow() + row).store(value, 0);
            for (int i = matrix.rowStart()[row]; i < matrix.rowStart()[row + 1]; i++) {
                FrArrays.multiply(term, 0, value, 0, coefficients, matrix.coefficient()[i]);
                FrArrays.add(sums, matrix.variable()[i], sums, matrix.variable()[i], term, 0);
            }
        }
        return sums;
    }

    /** Instances share variables, so one thread at a time does this. */
    private synchronized void addColumns(FrVector columns, Instance instance, long[] sums) {
        for (int local = 0; local < sums.length / LIMBS; local++) {
            if (!FrArrays.isZero(sums, local)) {
                int variable = instance.variable(local);
                columns.set(variable, columns.get(variable).add(Fr.load(sums, local)));
            }
        }
    }
}
