package cuzk4j.r1cs.synthesis;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.math.Fr;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NumbersTest {
    static List<Fr> numbers() {
        return List.of(Fr.ZERO, Fr.ONE, Fr.of(-1), Fr.of(2).pow(254), Fr.random(new Random(1)));
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void packsTheLowBitsThatItUnpacked(Fr number) {
        Trial<Wire> trial = Trial.of(cs -> {
            Bits bits = Numbers.unpack(cs, cs.allocate(() -> number));
            return Numbers.pack(cs, bits.slice(0, Numbers.CAPACITY));
        });

        BigInteger low = number.toBigInteger().clearBit(Numbers.CAPACITY);
        assertThat(trial.value(trial.result())).isEqualTo(Fr.of(low));
        trial.assertPinnedAfter(0);
    }

    @Test
    void publishesInputsInTheOrderOfAllocation() {
        Trial<Bits> trial = Trial.of(3, cs -> {
            Bits bits = Numbers.split(cs, Numbers.expose(cs, () -> Fr.of(0b0011)), 4);
            Numbers.packIntoInput(cs, bits.reverse());
            return bits;
        });

        assertThat(IntStream.range(0, 3).mapToObj(trial.witness()::value))
                .containsExactly(Fr.ONE, Fr.of(0b0011), Fr.of(0b1100));
        trial.assertPinned(IntStream.range(1, trial.circuit().variables()));
    }
}
