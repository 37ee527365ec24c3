package cuzk4j.groth16.prepare;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.groth16.contract.ChainCircuit;
import org.junit.jupiter.api.Test;

class PayoffTest {
    @Test
    void halfOfTheBitRowsAndAllOfThePaddingAreZero() {
        // Ten links of 45 bits and three other rows, and the inputs' two rows, in a domain of 512.
        Payoff payoff = Payoff.of(new ChainCircuit(10).circuit);

        assertThat(payoff.scalarShare()).isEqualTo((10 * (45 / 2.0 + 3) + 2) / 512);
        assertThat(payoff.pays()).isTrue();
    }

    @Test
    void aFullDomainOfFieldElementsDoesNotPay() {
        assertThat(Payoff.of(new ChainCircuit(127, 1).circuit).pays()).isFalse();
    }
}
