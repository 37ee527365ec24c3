package cuzk4j.r1cs.synthesis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Word operations as gates on bits, for one SHA-256 compression. An {@code int} is an index into the words so far. */
class WordGadgets implements Words {
    private final ConstraintSystem cs;
    private final MultiEq additions;
    private final List<Bits> words = new ArrayList<>();

    WordGadgets(ConstraintSystem cs) {
        this.cs = cs;
        this.additions = new MultiEq(cs);
    }

    /** See {@link ConstraintSystem#compress}. */
    final Bits compress(Bits stateAndBlock) {
        int[] input = new int[stateAndBlock.length() / Integer.SIZE];
        Arrays.setAll(
                input,
                i -> keep(stateAndBlock
                        .slice(i * Integer.SIZE, (i + 1) * Integer.SIZE)
                        .reverse()));
        int[] state = Sha256Gadget.compress(this, input);
        additions.flush();
        return Bits.concat(bits(state)).reverseEach(Integer.SIZE);
    }

    /** A word's bits, lowest first. */
    final Bits bits(int word) {
        return words.get(word);
    }

    private List<Bits> bits(int[] several) {
        return Arrays.stream(several).mapToObj(this::bits).toList();
    }

    @Override
    public int constant(int value) {
        return keep(Bits.constant(value, Integer.SIZE));
    }

    @Override
    public int rotateRight(int word, int by) {
        return keep(bits(word).slice(by, Integer.SIZE).append(bits(word).slice(0, by)));
    }

    @Override
    public int shiftRight(int word, int by) {
        return keep(bits(word).slice(by, by + Integer.SIZE));
    }

    @Override
    public int xor(int x, int y) {
        return keep(Bits.generate(Integer.SIZE, i -> Gates.xor(cs, bit(x, i), bit(y, i))));
    }

    @Override
    public int choose(int x, int y, int z) {
        return keep(Bits.generate(Integer.SIZE, i -> Gates.choose(cs, bit(x, i), bit(y, i), bit(z, i))));
    }

    @Override
    public int majority(int x, int y, int z) {
        return keep(Bits.generate(Integer.SIZE, i -> Gates.majority(cs, bit(x, i), bit(y, i), bit(z, i))));
    }

    /** Allocates the whole sum with its carries, unless every operand is constant. */
    @Override
    public int add(int... operands) {
        List<Bits> summands = bits(operands);
        if (summands.stream().allMatch(Bits::isConstant)) {
            return constant((int) total(summands, Bit::isTrue));
        }
        int length = Long.SIZE - Long.numberOfLeadingZeros(operands.length * 0xffffffffL);
        Bits result = cs.bits(length, () -> new long[] {total(summands, cs::valueOf)});
        additions.enforceSum(summands, result);
        return keep(result.slice(0, Integer.SIZE));
    }

    private static long total(List<Bits> summands, Predicate<Bit> isSet) {
        long total = 0;
        for (Bits summand : summands) {
            for (int i = 0; i < summand.length(); i++) {
                total += isSet.test(summand.get(i)) ? 1L << i : 0;
            }
        }
        return total;
    }

    private Bit bit(int word, int index) {
        return bits(word).get(index);
    }

    private int keep(Bits word) {
        words.add(word);
        return words.size() - 1;
    }
}
