package cuzk4j.math.poseidon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import cuzk4j.math.Fr;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoseidonTest {
    /** The digests of 0, 1, 2 and so on that Filecoin's neptune library publishes. */
    @ParameterizedTest
    @CsvSource({
        "2, 396508d75e76a56b739e0fd902efe161a6fba9339d05a69d2e203c369a02e7ff",
        "8, 2394611da3a5de5512010042116770774b682e9d9cc4aed92a9934f56d38a5e6",
        "11, 0c0fc1b2e5227f286ca537e232ebe87a09f3dcd8ccb08fc1cee3bbc32b693163"
    })
    void hashesAsFilecoinDoes(int arity, String digest) {
        Fr[] inputs = IntStream.range(0, arity).mapToObj(Fr::of).toArray(Fr[]::new);

        assertThat(Poseidon.of(arity).hash(inputs)).isEqualTo(Fr.of(new BigInteger(digest, 16)));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 11})
    void theTraceIsThatOfPlainRounds(int arity) {
        SplittableRandom random = new SplittableRandom(arity);
        Poseidon poseidon = Poseidon.of(arity, Fr.of(1L << 40));
        List<Fr> edges =
                List.of(Fr.ZERO, Fr.ONE.negate(), poseidon.keys().get(1).negate());
        for (int run = 0; run < 60; run++) {
            Fr[] inputs = new Fr[arity];
            int kind = run;
            Arrays.setAll(inputs, _ -> kind < edges.size() ? edges.get(kind) : Fr.random(random));
            long[] values = new long[4 * (1 + arity + poseidon.variables())];
            IntStream.range(0, arity).forEach(i -> inputs[i].store(values, 1 + i));

            poseidon.trace(values, 1, values, 1 + arity);

            assertThat(IntStream.range(0, poseidon.variables()).mapToObj(i -> Fr.load(values, 1 + arity + i)))
                    .isEqualTo(plainTrace(poseidon, inputs));
        }
    }

    @Test
    void refusesOtherArities() {
        assertThatIllegalArgumentException().isThrownBy(() -> Poseidon.of(4));
        assertThatIllegalArgumentException().isThrownBy(() -> Poseidon.of(2).hash(Fr.ONE));
    }

    private static List<Fr> plainTrace(Poseidon poseidon, Fr[] inputs) {
        Iterator<Fr> keys = poseidon.keys().iterator();
        Fr[] state = new Fr[inputs.length + 1];
        Arrays.setAll(state, i -> (i == 0 ? poseidon.tag() : inputs[i - 1]).add(keys.next()));
        List<Fr> trace = new ArrayList<>();
        for (int round = 0; round < Poseidon.FULL_ROUNDS + poseidon.partialRounds(); round++) {
            boolean partial = round >= 4 && round < 4 + poseidon.partialRounds();
            for (int i = 0; i < (partial ? 1 : state.length); i++) {
                Fr x = state[i];
                state[i] = x.pow(5).add(keys.hasNext() ? keys.next() : Fr.ZERO);
                int unallocated = round > 0 ? 0 : i > 0 ? 1 : 4;
                trace.addAll(List.of(x, x.pow(2), x.pow(4), state[i]).subList(unallocated, 4));
            }
            Fr[] powers = state.clone();
            Arrays.setAll(
                    state,
                    i -> IntStream.range(0, powers.length)
                            .mapToObj(j -> poseidon.mds(i, j).multiply(powers[j]))
                            .reduce(Fr.ZERO, Fr::add));
        }
        trace.add(state[1]);
        return trace;
    }
}
