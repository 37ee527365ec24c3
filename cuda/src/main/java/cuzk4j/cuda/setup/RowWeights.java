package cuzk4j.cuda.setup;

import static cuzk4j.groth16.backend.TaskStage.SETUP;

import cuzk4j.cuda.circuit.CardCircuit;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.ntt.Domain;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Shift;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.math.Fr;

/**
 * One vector with a scalar for each row, and the steps that fill it. Besides the Lagrange polynomials at tau, it can hold
 * the discrete logarithms of a prepared key's G and of its {@link Shift}s' points.
 */
final class RowWeights {
    private final Card card;
    private final CardCircuit tables;
    private final Domain domain;
    private final Trapdoor trapdoor;
    private final Powers powers;
    private final Region rows;
    private final int size;
    private boolean holdsLagrange;

    RowWeights(Card card, CardCircuit tables, Trapdoor trapdoor, Powers powers, Region rows) {
        this.card = card;
        this.tables = tables;
        this.trapdoor = trapdoor;
        this.powers = powers;
        this.rows = rows;
        domain = tables.domain();
        size = 1 << domain.logSize();
    }

    /** The scalar of H's first base. Each next one is tau times the last. */
    Fr firstOfH() {
        return trapdoor.tau()
                .pow(size)
                .subtract(Fr.ONE)
                .multiply(trapdoor.delta().invert());
    }

    /** INTT of the powers of tau. */
    void lagrange(Script script) {
        if (!holdsLagrange) {
            interpolatePowers(script, Fr.ONE, size);
            holdsLagrange = true;
        }
    }

    /** G = INTT(H) / n. */
    void g(Script script) {
        timesG(script, Fr.ONE);
    }

    /** θᵀ(f·G). */
    void shift(Script script, Shift term) {
        if (term == Shift.C) {
            timesG(script, Fr.ONE.negate());
        } else {
            g(script);
            script.add(
                    SETUP,
                    () -> card.launch(
                            "timesOffsets",
                            size,
                            tables.matrix(CardCircuit.Side.A),
                            tables.centre(),
                            term == Shift.A ? 1 : 0,
                            tables.circuit().rows(),
                            size,
                            rows));
        }
        differentiateTransposed(script);
    }

    private void timesG(Script script, Fr factor) {
        interpolatePowers(
                script, factor.multiply(firstOfH()).multiply(Fr.of(size).invert()), size - 1);
        holdsLagrange = false;
    }

    /** INTT of {@code count} terms of a geometric sequence, followed by zeros. */
    private void interpolatePowers(Script script, Fr first, int count) {
        script.add(SETUP, () -> {
            powers.fill(card, first.multiply(Domain.vanishing(domain.logSize())), trapdoor.tau(), count, rows);
            card.compute().fill(rows.from((long) Fr.BYTES * count), 0);
            domain.interpolate().run(card, rows);
        });
        script.add(SETUP, () -> card.launch("swapReversed", size, rows, domain.logSize()));
    }

    /** INTT(k·NTT(x)) is the prover's θ with the rows taken in the opposite order. */
    private void differentiateTransposed(Script script) {
        Runnable mirror = () -> card.launch("mirror", size / 2, rows, size);
        script.add(SETUP, mirror);
        ((Domain.Prepared) domain).differentiate(script, SETUP, card, rows);
        script.add(SETUP, mirror);
    }
}
