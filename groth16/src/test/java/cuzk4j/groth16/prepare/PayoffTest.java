package cuzk4j.groth16.prepare;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.synthesis.Recorder;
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
    void onlyAnOlderFormatOfACircuitWithUsualValuesIsWorthDerivingAgain() {
        Payoff centred = Payoff.of(new ChainCircuit(10).circuit);
        Circuit oneBit = Recorder.compile(1, cs -> cs.bits(1, Recorder.noValues()));

        assertThat(centred.usualTimeRatio()).isLessThan(centred.timeRatio());
        assertThat(centred.savingOver(KeyFormat.PREPARED_1)).isPositive();
        assertThat(centred.savingOver(KeyFormat.PREPARED_2)).isZero();
        assertThat(Payoff.of(oneBit).savingOver(KeyFormat.PREPARED_1)).isZero();
    }

    @Test
    void aFullDomainOfFieldElementsDoesNotPay() {
        assertThat(Payoff.of(new ChainCircuit(127, 1).circuit).pays()).isFalse();
    }
}
