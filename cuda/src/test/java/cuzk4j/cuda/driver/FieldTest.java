package cuzk4j.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.TestCard;
import cuzk4j.math.Fr;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The card's field arithmetic against {@link BigInteger}. Edge values are edges of the limbs, in Montgomery form. */
class FieldTest {
    private static final BigInteger P = new BigInteger(
            "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab", 16);
    private static final int RESULTS = 7;

    private final Random random = new Random(7);

    /** An element of a prime field, or of its extension by the square root of -1. */
    private record Element(BigInteger real, BigInteger imaginary, BigInteger modulus) {
        Element of(BigInteger re, BigInteger im) {
            return new Element(re.mod(modulus), im.mod(modulus), modulus);
        }

        Element plus(Element other) {
            return of(real.add(other.real), imaginary.add(other.imaginary));
        }

        Element minus(Element other) {
            return of(real.subtract(other.real), imaginary.subtract(other.imaginary));
        }

        Element times(Element other) {
            return of(
                    real.multiply(other.real).subtract(imaginary.multiply(other.imaginary)),
                    real.multiply(other.imaginary).add(imaginary.multiply(other.real)));
        }

        Element scaled(BigInteger factor) {
            return of(real.multiply(factor), imaginary.multiply(factor));
        }

        Element inverse() {
            BigInteger norm = real.pow(2).add(imaginary.pow(2)).mod(modulus);
            return norm.signum() == 0 ? this : of(real, imaginary.negate()).scaled(norm.modInverse(modulus));
        }
    }

    @Test
    void scalarField() {
        check("probeFr", Fr.MODULUS, 32, 1);
    }

    @Test
    void baseField() {
        check("probeFp", P, 48, 1);
    }

    @Test
    void extensionField() {
        check("probeFp2", P, 48, 2);
    }

    private void check(String kernel, BigInteger modulus, int bytes, int parts) {
        List<Element> operands = operands(modulus, bytes, parts);
        List<Element> results = run(kernel, operands, bytes, parts);
        BigInteger radix = ONE.shiftLeft(8 * bytes);
        BigInteger perRadix = radix.modInverse(modulus);
        for (int i = 0; i < operands.size() / 2; i++) {
            Element a = operands.get(2 * i);
            Element b = operands.get(2 * i + 1);
            assertThat(results.subList(RESULTS * i, RESULTS * (i + 1)))
                    .as("%s and %s", a, b)
                    .containsExactly(
                            a.plus(b),
                            a.minus(b),
                            a.times(b).scaled(perRadix),
                            a.times(a).scaled(perRadix),
                            a.minus(b).times(b).scaled(perRadix),
                            modulus.equals(P) ? a.inverse().scaled(radix.pow(2)) : a.scaled(perRadix),
                            a.times(b).scaled(perRadix));
        }
    }

    private List<Element> operands(BigInteger modulus, int bytes, int parts) {
        List<BigInteger> values = new ArrayList<>(
                List.of(ZERO, ONE, TWO, modulus.subtract(ONE), modulus.subtract(TWO), modulus.shiftRight(1)));
        for (int bits = 32; bits < 8 * bytes; bits += 32) {
            values.add(ONE.shiftLeft(bits));
            values.add(ONE.shiftLeft(bits).subtract(ONE));
            values.add(modulus.shiftRight(bits).shiftLeft(bits).subtract(ONE));
        }
        IntStream.range(0, 30).forEach(_ -> values.add(new BigInteger(8 * bytes, random).mod(modulus)));
        List<Element> operands = new ArrayList<>();
        for (BigInteger a : values) {
            for (BigInteger b : values) {
                for (BigInteger real : List.of(a, b)) {
                    BigInteger imaginary = parts == 1 ? ZERO : values.get(random.nextInt(values.size()));
                    operands.add(new Element(real, imaginary, modulus));
                }
            }
        }
        return operands;
    }

    private static List<Element> run(String kernel, List<Element> operands, int bytes, int parts) {
        int size = bytes * parts;
        byte[] input = new byte[operands.size() * size];
        for (int i = 0; i < input.length; i++) {
            Element element = operands.get(i / size);
            BigInteger part = i % size < bytes ? element.real() : element.imaginary();
            input[i] = part.shiftRight(8 * (i % bytes)).byteValue();
        }
        int pairs = operands.size() / 2;
        try (TestCard test = new TestCard()) {
            test.card.load(List.of(TestCard.PROBE));
            Region in = test.memory.allocate(input.length);
            Region out = test.memory.allocate((long) RESULTS * pairs * size);
            Stream stream = test.card.compute();
            stream.write(MemorySegment.ofArray(input), in);
            stream.launch(test.card.kernel(kernel), pairs, in, pairs, out);
            byte[] output = stream.read(out).toArray(JAVA_BYTE);
            return IntStream.range(0, RESULTS * pairs)
                    .mapToObj(i -> new Element(
                            littleEndian(output, i * size, bytes),
                            littleEndian(output, i * size + bytes, size - bytes),
                            operands.getFirst().modulus()))
                    .toList();
        }
    }

    private static BigInteger littleEndian(byte[] bytes, int offset, int length) {
        byte[] reversed = new byte[length];
        for (int i = 0; i < length; i++) {
            reversed[i] = bytes[offset + length - 1 - i];
        }
        return new BigInteger(1, reversed);
    }
}
