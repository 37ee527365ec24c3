package cuzk4j.r1cs.synthesis;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.math.Fr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest {
    @ParameterizedTest
    @CsvSource({"1,0", "1,1", "3,0", "3,1", "3,2", "3,3", "3,4", "3,5", "3,6", "3,7"})
    void insertsAtTheIndex(int bits, int index) {
        int siblings = (1 << bits) - 1;
        Trial<List<Wire>> trial = Trial.of(cs -> Selection.insert(
                cs,
                cs.bits(bits, () -> new long[] {index}),
                cs.allocate(() -> Fr.of(99)),
                Numbers.allocate(cs, siblings, i -> Fr.of(10L + i))));

        List<Fr> expected = new ArrayList<>();
        IntStream.range(0, siblings).forEach(i -> expected.add(Fr.of(10L + i)));
        expected.add(index, Fr.of(99));
        assertThat(trial.result().stream().map(trial::value)).containsExactlyElementsOf(expected);
        trial.assertPinnedAfter(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 6, 8, 15})
    void selectsByTheIndex(int index) {
        Trial<Wire> trial = Trial.of(cs -> Selection.select(
                cs, cs.bits(4, () -> new long[] {index}), Numbers.allocate(cs, 16, i -> Fr.of(10L + i))));

        assertThat(trial.value(trial.result())).isEqualTo(Fr.of(10L + index));
        trial.assertPinnedAfter(4 + 16);
    }
}
