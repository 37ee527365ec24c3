package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.r1cs.Circuit;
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
    private final FrVector lagrange;
    private final FrVector a;
    private final FrVector b;
    private final FrVector c;

    Columns(Circuit circuit, Fr tau, Arena arena) {
        this.circuit = circuit;
        this.tau = tau;
        lagrange = LazyMemory.vector(circuit.rows(), arena);
        a = LazyMemory.vector(circuit.variables(), arena);
        b = LazyMemory.vector(circuit.variables(), arena);
        c = LazyMemory.vector(circuit.variables(), arena);
    }

    List<Phase> phases(TaskStage stage) {
        Products products = new Products(stage, circuit);
        return List.of(
                Phase.ranges(stage, circuit.rows(), GRAIN, 8, this::fillLagrange),
                products.addTransposed(Template::a, lagrange, a),
                products.addTransposed(Template::b, lagrange, b),
                products.addTransposed(Template::c, lagrange, c));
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
}
