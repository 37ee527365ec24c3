package cuzk4j.groth16.cpu;

import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import java.lang.foreign.Arena;
import java.util.List;

/**
 * The value at tau of each variable's polynomials A_v, B_v and C_v, which interpolate the matrices' columns. That is the
 * transposed matrices times the Lagrange basis at tau.
 */
final class Columns {
    private static final int GRAIN = 1 << 12;

    private final Circuit circuit;
    private final Fr tau;
    private final long[] coefficients;
    private final FrVector lagrange;
    private final FrVector a;
    private final FrVector b;
    private final FrVector c;

    Columns(Circuit circuit, Fr tau, Arena arena) {
        this.circuit = circuit;
        this.tau = tau;
        coefficients = new long[4 * circuit.coefficients().size()];
        for (int i = 0; i < circuit.coefficients().size(); i++) {
            circuit.coefficients().get(i).store(coefficients, i);
        }
        lagrange = LazyMemory.vector(circuit.rows(), arena);
        a = LazyMemory.vector(circuit.variables(), arena);
        b = LazyMemory.vector(circuit.variables(), arena);
        c = LazyMemory.vector(circuit.variables(), arena);
    }

    List<Phase> phases(String stage) {
        List<Instance> instances = circuit.instances();
        return List.of(
                Phase.ranges(stage, circuit.rows(), GRAIN, 8, this::fillLagrange),
                Phase.of(stage, 10L * circuit.rows(), instances.size(), i -> addRows(instances.get(i))));
    }

    Fr a(int variable) {
        return a.get(variable);
    }

    Fr b(int variable) {
        return b.get(variable);
    }

    Fr c(int variable) {
        return c.get(variable);
    }

    /** tau^n - 1, the polynomial that is zero on the whole domain. */
    Fr vanishing() {
        return tau.pow(1L << circuit.logDomain()).subtract(Fr.ONE);
    }

    /** L_i(tau) = (tau^n - 1) / n / (tau / root^i - 1). The range shares one inversion. */
    private void fillLagrange(int from, int to) {
        Fr inverseRoot = Fr.rootOfUnity(circuit.logDomain()).invert();
        Fr[] denominators = new Fr[to - from];
        Fr ratio = tau.multiply(inverseRoot.pow(from));
        Fr product = Fr.ONE;
        for (int row = from; row < to; row++) {
            lagrange.set(row, product);
            denominators[row - from] = ratio.subtract(Fr.ONE);
            product = product.multiply(denominators[row - from]);
            ratio = ratio.multiply(inverseRoot);
        }
        Fr rest = vanishing()
                .multiply(product.multiply(Fr.of(1L << circuit.logDomain())).invert());
        for (int row = to - 1; row >= from; row--) {
            lagrange.set(row, lagrange.get(row).multiply(rest));
            rest = rest.multiply(denominators[row - from]);
        }
    }

    private void addRows(Instance instance) {
        Template template = circuit.templates().get(instance.template());
        addColumns(a, instance, columnSums(instance, template, template.a()));
        addColumns(b, instance, columnSums(instance, template, template.b()));
        addColumns(c, instance, columnSums(instance, template, template.c()));
    }

    /** In the template's numbering. */
    private long[] columnSums(Instance instance, Template template, Matrix matrix) {
        long[] sums = new long[4 * template.width()];
        long[] basis = new long[4];
        long[] term = new long[4];
        for (int row = 0; row < template.rows(); row++) {
            lagrange.get(instance.firstRow() + row).store(basis, 0);
            for (int i = matrix.rowStart()[row]; i < matrix.rowStart()[row + 1]; i++) {
                FrArrays.multiply(term, 0, basis, 0, coefficients, matrix.coefficient()[i]);
                FrArrays.add(sums, matrix.variable()[i], sums, matrix.variable()[i], term, 0);
            }
        }
        return sums;
    }

    /** Instances share variables, so one thread at a time does this. */
    private synchronized void addColumns(FrVector columns, Instance instance, long[] sums) {
        for (int local = 0; local < sums.length / 4; local++) {
            if (!FrArrays.isZero(sums, local)) {
                int variable = instance.variable(local);
                columns.set(variable, columns.get(variable).add(Fr.load(sums, local)));
            }
        }
    }
}
