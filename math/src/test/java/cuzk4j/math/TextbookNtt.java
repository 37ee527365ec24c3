package cuzk4j.math;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The number-theoretic transform as the textbook has it, in natural order and on a power of two of elements. It
 * defines what the provers' fast transforms must give.
 */
public final class TextbookNtt {
    private TextbookNtt() {}

    /** The polynomial's values at the powers of {@link Fr#rootOfUnity}. */
    public static List<Fr> forward(List<Fr> coefficients) {
        return transform(coefficients, root(coefficients.size()));
    }

    /** The coefficients of the polynomial with these values. */
    public static List<Fr> inverse(List<Fr> values) {
        Fr scale = Fr.of(values.size()).invert();
        return transform(values, root(values.size()).invert()).stream()
                .map(scale::multiply)
                .toList();
    }

    private static Fr root(int size) {
        if (Integer.bitCount(size) != 1) {
            throw new IllegalArgumentException(size + " is not a power of two");
        }
        return Fr.rootOfUnity(Integer.numberOfTrailingZeros(size));
    }

    private static List<Fr> transform(List<Fr> elements, Fr root) {
        int half = elements.size() / 2;
        if (half == 0) {
            return elements;
        }
        List<Fr> even = transform(everyOther(elements, 0), root.square());
        List<Fr> odd = transform(everyOther(elements, 1), root.square());
        List<Fr> result = new ArrayList<>(elements);
        Fr power = Fr.ONE;
        for (int i = 0; i < half; i++) {
            Fr term = power.multiply(odd.get(i));
            result.set(i, even.get(i).add(term));
            result.set(half + i, even.get(i).subtract(term));
            power = power.multiply(root);
        }
        return result;
    }

    private static List<Fr> everyOther(List<Fr> elements, int first) {
        return IntStream.range(0, elements.size() / 2)
                .mapToObj(i -> elements.get(first + 2 * i))
                .toList();
    }
}
