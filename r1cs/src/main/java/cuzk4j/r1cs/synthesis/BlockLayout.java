package cuzk4j.r1cs.synthesis;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/**
 * Which bits of each word operation in a SHA-256 compression are variables, and which of those are stored complemented.
 * That depends on where the input has constants, and is found by watching the gadgets run.
 *
 * @param keep for each xor, choice, majority and addition in order: the bits of its result that have a variable. A
 *     majority has two places for each bit, its own and then that of the inner product. A sum includes its carries.
 * @param flip the bits whose variable holds the complement
 * @param state the new state, with the compression's first variable counted as 1
 */
record BlockLayout(long[] keep, long[] flip, Bits state) {
    private static final Map<Bits, BlockLayout> BY_SHAPE = new ConcurrentHashMap<>();

    static BlockLayout of(Bits stateAndBlock) {
        return BY_SHAPE.computeIfAbsent(stateAndBlock.shape(), BlockLayout::observe);
    }

    private static BlockLayout observe(Bits shape) {
        int before = shape.length();
        Observer observer = new Observer(new Numbering(1, before + 1));
        Bits state = observer.compress(shape).rename(variable -> variable - before);
        return new BlockLayout(
                observer.keep.build().toArray(), observer.flip.build().toArray(), state);
    }

    private static final class Observer extends WordGadgets {
        private final Numbering numbering;
        private final LongStream.Builder keep = LongStream.builder();
        private final LongStream.Builder flip = LongStream.builder();
        private int firstNew;

        Observer(Numbering numbering) {
            super(numbering);
            this.numbering = numbering;
            this.firstNew = numbering.nextVariable;
        }

        @Override
        public int xor(int x, int y) {
            return observeGates(super.xor(x, y), 1);
        }

        @Override
        public int choose(int x, int y, int z) {
            return observeGates(super.choose(x, y, z), 1);
        }

        @Override
        public int majority(int x, int y, int z) {
            return observeGates(super.majority(x, y, z), 2);
        }

        @Override
        public int add(int... operands) {
            int sum = super.add(operands);
            note((1L << (numbering.nextVariable - firstNew)) - 1, 0);
            return sum;
        }

        /** A gate's variables are those from its result up to the next gate's. A folded gate returns an older one. */
        private int observeGates(int result, int placesPerBit) {
            long kept = 0;
            long flipped = 0;
            int end = numbering.nextVariable;
            for (int i = Integer.SIZE - 1; i >= 0; i--) {
                Bit bit = bits(result).get(i);
                if (bit.variable() >= firstNew) {
                    kept |= ((1L << (end - bit.variable())) - 1) << (i * placesPerBit);
                    flipped |= (bit.isNegated() ? 1L : 0L) << (i * placesPerBit);
                    end = bit.variable();
                }
            }
            note(kept, flipped);
            return result;
        }

        private void note(long kept, long flipped) {
            keep.add(kept);
            flip.add(flipped);
            firstNew = numbering.nextVariable;
        }
    }
}
