package cuzk4j.math.poseidon;

import static cuzk4j.math.poseidon.PoseidonMatrices.multiply;

import cuzk4j.math.Fr;
import cuzk4j.math.LinearForm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Poseidon's partial rounds as a linear recurrence, which costs one reduction a round where sparse matrices cost one
 * for each element of the state.
 *
 * <p>Between S-boxes these rounds are one fixed linear map with {@code arity} hidden elements. So the latest {@code 2 *
 * arity + 1} S-box inputs and outputs, the <em>window</em> (output, input, ..., input, output), determine the whole
 * state, and the hidden elements need not be kept.
 *
 * @param opening until a window exists: row k gives the input of round k + 1 from the hidden elements before the first
 *     round, followed by the outputs of rounds 0 to k
 * @param steady row i gives element i of the next round's state from the window
 */
record PoseidonRecurrence(List<LinearForm> opening, List<LinearForm> steady) {
    /** Runs the first rounds on symbols. */
    static PoseidonRecurrence of(Fr[][] mds) {
        int arity = mds.length - 1;
        Fr[][] symbols = PoseidonMatrices.identity(2 * arity + 1);
        Fr[][] state = new Fr[arity + 1][];
        System.arraycopy(symbols, 0, state, 1, arity);

        Fr[][] inputs = new Fr[arity + 1][];
        for (int round = 0; round <= arity; round++) {
            state[0] = symbols[arity + round];
            state = multiply(mds, state);
            inputs[round] = state[0];
        }

        Fr[][] window = new Fr[symbols.length][];
        Arrays.setAll(window, i -> i % 2 == 0 ? symbols[arity + i / 2] : inputs[i / 2]);
        List<LinearForm> opening = new ArrayList<>();
        for (int round = 0; round < arity; round++) {
            opening.add(new LinearForm(Arrays.copyOf(inputs[round], arity + round + 1)));
        }
        Fr[][] steady = multiply(state, PoseidonMatrices.invert(window));
        return new PoseidonRecurrence(
                List.copyOf(opening), Arrays.stream(steady).map(LinearForm::new).toList());
    }
}
