package cuzk4j.r1cs.synthesis;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.math.Fr;
import cuzk4j.math.poseidon.Poseidon;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoseidonGadgetTest {
    @ParameterizedTest
    @CsvSource({"2,311", "8,505", "11,598"})
    void hasFilecoinsRowsAndPinsEveryVariable(int arity, int rows) {
        Random random = new Random(arity);
        Fr[] inputs = new Fr[arity];
        Arrays.setAll(inputs, _ -> Fr.random(random));
        Poseidon hash = Poseidon.of(arity);

        Trial<Wire> trial = Trial.of(cs -> cs.poseidon(hash, Numbers.allocate(cs, arity, i -> inputs[i])));

        assertThat(trial.circuit().constraints()).isEqualTo(rows);
        assertThat(trial.value(trial.result())).isEqualTo(hash.hash(inputs));
        trial.assertPinnedAfter(0);
    }
}
