package cuzk4j.r1cs.synthesis;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** An immutable string of {@link Bit}s. Rearranging one is free. As a number, its lowest bit comes first. */
public final class Bits implements Signal {
    public static final Bits EMPTY = zeros(0);

    private final int[] literals;

    private Bits(int[] literals) {
        this.literals = literals;
    }

    public static Bits zeros(int length) {
        return new Bits(new int[length]);
    }

    /** The lowest bits of a constant. */
    public static Bits constant(long value, int length) {
        return generate(length, i -> (value >>> i & 1) == 0 ? Bit.FALSE : Bit.TRUE);
    }

    /** Asks for the bits in ascending order, so {@code bit} may allocate. */
    public static Bits generate(int length, IntFunction<Bit> bit) {
        int[] literals = new int[length];
        for (int i = 0; i < length; i++) {
            literals[i] = bit.apply(i).literal();
        }
        return new Bits(literals);
    }

    public static Bits concat(List<Bits> parts) {
        int length = 0;
        for (Bits part : parts) {
            length += part.length();
        }
        int[] literals = new int[length];
        int at = 0;
        for (Bits part : parts) {
            System.arraycopy(part.literals, 0, literals, at, part.length());
            at += part.length();
        }
        return new Bits(literals);
    }

    /** Consecutive variables. */
    static Bits range(int firstVariable, int length) {
        int[] literals = new int[length];
        for (int i = 0; i < length; i++) {
            literals[i] = (firstVariable + i) << 1;
        }
        return new Bits(literals);
    }

    public int length() {
        return literals.length;
    }

    public Bit get(int index) {
        return new Bit(literals[index]);
    }

    public Bits append(Bits more) {
        return concat(List.of(this, more));
    }

    /** The bits from {@code from} up to {@code to}. Places past the end are zero. */
    public Bits slice(int from, int to) {
        return new Bits(Arrays.copyOfRange(literals, from, to));
    }

    public Bits reverse() {
        return reverseEach(length());
    }

    /** Reverses each group of {@code size} bits in its place. */
    public Bits reverseEach(int size) {
        int[] reversed = new int[literals.length];
        for (int group = 0; group < literals.length; group += size) {
            for (int i = 0; i < size; i++) {
                reversed[group + i] = literals[group + size - 1 - i];
            }
        }
        return new Bits(reversed);
    }

    boolean isConstant() {
        return Arrays.stream(literals).allMatch(literal -> new Bit(literal).isConstant());
    }

    /** The variables behind the bits that are not constant, in order. */
    int[] variables() {
        int[] variables = new int[literals.length];
        int count = 0;
        for (int literal : literals) {
            if (literal >>> 1 != 0) {
                variables[count++] = literal >>> 1;
            }
        }
        return Arrays.copyOf(variables, count);
    }

    /**
     * The same constants and complements over the variables 1, 2, 3 and so on. A gadget lays out the same rows for all
     * arguments of one shape.
     */
    Bits shape() {
        int[] shape = new int[literals.length];
        int count = 0;
        for (int i = 0; i < shape.length; i++) {
            shape[i] = literals[i] >>> 1 == 0 ? literals[i] : ++count << 1 | (literals[i] & 1);
        }
        return new Bits(shape);
    }

    /** The same constants and complements over other variables. */
    Bits rename(IntUnaryOperator variable) {
        int[] renamed = new int[literals.length];
        for (int i = 0; i < renamed.length; i++) {
            int literal = literals[i];
            renamed[i] = literal >>> 1 == 0 ? literal : variable.applyAsInt(literal >>> 1) << 1 | (literal & 1);
        }
        return new Bits(renamed);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bits that && Arrays.equals(literals, that.literals);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(literals);
    }
}
