package cuzk4j.math;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The field against {@link BigInteger}. */
class FrTest {
    private static final BigInteger R = Fr.MODULUS;
    private static final BigInteger INVERSE_RADIX = ONE.shiftLeft(256).modInverse(R);

    private final Random random = new Random(1);

    @Test
    void arithmeticAgreesOnEdgesAndRandomValues() {
        List<BigInteger> values = values();
        for (BigInteger x : values) {
            Fr a = Fr.of(x);
            assertThat(a.negate().toBigInteger()).isEqualTo(x.negate().mod(R));
            assertThat(a.pow(65537).toBigInteger()).isEqualTo(x.modPow(BigInteger.valueOf(65537), R));
            if (!a.isZero()) {
                assertThat(a.invert().toBigInteger()).isEqualTo(x.modInverse(R));
            }
            for (BigInteger y : values) {
                Fr b = Fr.of(y);
                assertThat(List.of(a.add(b), a.subtract(b), a.multiply(b)))
                        .map(Fr::toBigInteger)
                        .containsExactly(
                                x.add(y).mod(R),
                                x.subtract(y).mod(R),
                                x.multiply(y).mod(R));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 17, LinearForm.MAX_TERMS})
    void linearFormAgrees(int length) {
        List<BigInteger> values = values();
        for (BigInteger weight : values) {
            for (BigInteger element : values) {
                assertFormAgrees(nCopies(length, weight), nCopies(length, element));
            }
            assertFormAgrees(drawn(values, length), drawn(values, length));
        }
    }

    /** The quotient is estimated, and is most easily wrong where the sum is next to a multiple of r. */
    @Test
    void linearFormAgreesNextToTheModulus() {
        for (int trial = 0; trial < 2000; trial++) {
            List<BigInteger> weights = new ArrayList<>(List.of(ONE));
            List<BigInteger> elements = new ArrayList<>();
            BigInteger first = BigInteger.valueOf(trial % 5 - 2).multiply(INVERSE_RADIX);
            while (weights.size() < LinearForm.MAX_TERMS) {
                weights.add(new BigInteger(300, random));
                elements.add(new BigInteger(300, random));
                first = first.subtract(weights.getLast().multiply(elements.getLast()));
            }
            elements.addFirst(first);
            assertFormAgrees(weights, elements);
        }
    }

    @Test
    void linearFormRefusesMoreTermsThanItCanSumExactly() {
        Fr[] weights = nCopies(LinearForm.MAX_TERMS + 1, Fr.ONE).toArray(Fr[]::new);
        assertThatThrownBy(() -> new LinearForm(weights)).hasMessage("26 weights are more than 25");
    }

    private List<BigInteger> drawn(List<BigInteger> values, int count) {
        return random.ints(count, 0, values.size()).mapToObj(values::get).toList();
    }

    private static void assertFormAgrees(List<BigInteger> weights, List<BigInteger> elements) {
        long[] limbs = new long[4];
        long[] digits = new long[LinearForm.DIGITS * (1 + elements.size())];
        BigInteger sum = ZERO;
        for (int k = 0; k < elements.size(); k++) {
            Fr.of(elements.get(k)).store(limbs, 0);
            LinearForm.split(digits, 1 + k, limbs, 0);
            sum = sum.add(weights.get(k).multiply(elements.get(k)));
        }
        new LinearForm(weights.stream().map(Fr::of).toArray(Fr[]::new)).apply(digits, 1, limbs, 0);
        assertThat(Fr.load(limbs, 0)).isEqualTo(Fr.of(sum));
    }

    @Test
    void indexesAreCheckedBeforeNativeCodeRuns() {
        long[] two = new long[8];
        assertThatThrownBy(() -> FrArrays.multiply(two, 2, two, 0, two, 1))
                .isInstanceOf(IndexOutOfBoundsException.class);
        try (Arena arena = Arena.ofConfined()) {
            FrVector vector = FrVector.of(arena, Fr.ONE);
            assertThatThrownBy(() -> vector.add(0, vector, 0, vector, 1)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void bytesAreLittleEndianAndBelowTheModulus() {
        assertThat(Fr.of(0x0102).toBytes()).isEqualTo(Arrays.copyOf(new byte[] {2, 1}, 32));
        byte[] bytes = new byte[35];
        System.arraycopy(Fr.of(-1).toBytes(), 0, bytes, 3, 32);
        assertThat(Fr.fromBytes(bytes, 3).toBigInteger()).isEqualTo(R.subtract(ONE));
        bytes[3]++;
        assertThat(Fr.isCanonical(bytes, 3)).isFalse();
        assertThatThrownBy(() -> Fr.fromBytes(bytes, 3)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void rootOfUnityIsBellpersons() {
        assertThat(Fr.rootOfUnity(32))
                .hasToString("0x16a2a19edfe81f20d09b681922c813b4b63683508c2280b93829971f439f0d2b");
        assertThat(Fr.rootOfUnity(1)).isEqualTo(Fr.of(-1));
    }

    @Test
    void zeroHasNoInverse() {
        assertThatThrownBy(Fr.ZERO::invert).isInstanceOf(ArithmeticException.class);
    }

    @Test
    void transformEvaluatesThePolynomial() {
        List<Fr> coefficients =
                Stream.generate(() -> Fr.random(random)).limit(16).toList();
        List<Fr> values = TextbookNtt.forward(coefficients);
        for (int i = 0; i < 16; i++) {
            Fr x = Fr.rootOfUnity(4).pow(i);
            Fr horner = Fr.ZERO;
            for (Fr coefficient : coefficients.reversed()) {
                horner = horner.multiply(x).add(coefficient);
            }
            assertThat(values.get(i)).isEqualTo(horner);
        }
        assertThat(TextbookNtt.inverse(values)).isEqualTo(coefficients);
    }

    /** Edges, both as numbers and as Montgomery limbs, and some random values. */
    private List<BigInteger> values() {
        List<BigInteger> values = new ArrayList<>(List.of(ZERO, ONE, R.subtract(ONE), R.shiftRight(1)));
        for (int bits : new int[] {32, 64, 128, 192, 224, 254}) {
            values.add(ONE.shiftLeft(bits));
            values.add(ONE.shiftLeft(bits).subtract(ONE));
        }
        values.addAll(values.stream().map(x -> x.multiply(INVERSE_RADIX).mod(R)).toList());
        Stream.generate(() -> new BigInteger(300, random).mod(R)).limit(16).forEach(values::add);
        return values;
    }
}
