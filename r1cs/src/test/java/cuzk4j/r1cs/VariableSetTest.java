package cuzk4j.r1cs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariableSetTest {
    @ParameterizedTest
    @CsvSource({"1,1", "63,0.5", "64,1", "65,0.5", "256,0.5", "257,1", "1024,0", "5000,0.002", "5000,0.9"})
    void ranksAndSelectsLikeCounting(int universe, double density) {
        Random random = new Random(universe);
        BitSet expected = new BitSet();
        VariableSetBuilder builder = new VariableSetBuilder(universe);
        for (int variable = 0; variable < universe; variable++) {
            if (random.nextDouble() < density) {
                expected.set(variable);
                builder.add(variable);
            }
        }
        VariableSet set = builder.build();

        int below = 0;
        for (int variable = 0; variable < universe; variable++) {
            assertThat(set.contains(variable)).isEqualTo(expected.get(variable));
            assertThat(set.rank(variable)).isEqualTo(below);
            if (expected.get(variable)) {
                assertThat(set.select(below++)).isEqualTo(variable);
            }
        }
        assertThat(set.size()).isEqualTo(set.rank(universe)).isEqualTo(expected.cardinality());
        assertThatThrownBy(() -> set.select(set.size())).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void addsARunAtEveryOffsetUpToTheLastVariable() {
        for (int first = 0; first < 130; first++) {
            VariableSetBuilder builder = new VariableSetBuilder(first + 66);
            builder.addShifted(new long[] {1L << 63 | 1, 2}, first);

            assertThat(BitSet.valueOf(builder.build().words()).stream().toArray())
                    .containsExactly(first, first + 63, first + 65);
        }
    }
}
