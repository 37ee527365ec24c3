package cuzk4j.cuda.ntt;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.math.Fr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One transform of a fixed size, with its tables on the card. Evaluations are in natural order and coefficients in
 * bit-reversed order, so neither direction moves anything. {@code ntt.cu} explains the passes.
 */
public final class Ntt {
    static final int MOST_LOG_SIZE = 27;

    static final int PASS_BITS = 9;

    private static final int TILE = 1024;

    enum Direction {
        FORWARD,
        /** Multiplies each coefficient by its index first. */
        FORWARD_TIMES_INDEX,
        INVERSE
    }

    private record Pass(int low, int bits, Region fine, Region coarse) {}

    private final int logSize;
    private final Direction direction;
    private final Fr coset;
    private final Fr scale;
    private final Region twiddles;
    private final Region constants;
    private final List<Pass> passes = new ArrayList<>();

    /**
     * Only lays the tables out; {@link #prepare} fills them.
     *
     * @param coset the evaluations are at this times the roots of unity
     * @param scale multiplies the output. An inverse transform does not divide by the size unless this does.
     */
    Ntt(int logSize, Direction direction, Fr coset, Fr scale, BumpAllocator tables) {
        if (logSize < 1 || logSize > MOST_LOG_SIZE) {
            throw new IllegalArgumentException("A domain of 2^" + logSize + " is outside 2^1 to 2^" + MOST_LOG_SIZE);
        }
        this.logSize = logSize;
        this.direction = direction;
        this.coset = coset;
        // The kernel's product with an index comes out divided by 2^64.
        this.scale = direction == Direction.FORWARD_TIMES_INDEX
                ? scale.multiply(Fr.of(2).pow(Long.SIZE))
                : scale;
        twiddles = tables.take(Twiddles.BYTES);
        constants = tables.take(3 * Fr.BYTES);
        int low = 0;
        for (int left = Math.ceilDiv(logSize, PASS_BITS); left > 0; left--) {
            int bits = (logSize - low) / left;
            boolean allOnes = low == 0 && left > 1 && coset.equals(Fr.ONE);
            Region fine = allOnes ? Region.NONE : tables.take((long) Fr.BYTES << (Math.min(low, PASS_BITS) + bits));
            Region coarse = low > PASS_BITS ? tables.take((long) Fr.BYTES << (low - PASS_BITS + bits)) : Region.NONE;
            passes.add(new Pass(low, bits, fine, coarse));
            low += bits;
        }
    }

    public void prepare(Card card) {
        card.compute().write(Twiddles.table(directed(Fr.rootOfUnity(PASS_BITS))), twiddles);
        for (Pass pass : passes) {
            int reach = pass.low() + pass.bits();
            Fr root = directed(Fr.rootOfUnity(reach));
            Fr shift = directed(coset).pow(1L << (logSize - reach));
            fillTwists(card, pass.fine(), pass.bits(), reach == logSize ? scale : Fr.ONE, shift, root);
            fillTwists(card, pass.coarse(), pass.bits(), Fr.ONE, Fr.ONE, root.pow(1 << PASS_BITS));
        }
    }

    /** Transforms in place. */
    public void run(Card card, Region values) {
        if (direction == Direction.INVERSE) {
            runInverse(card, values, Region.NONE, Region.NONE);
        } else {
            for (Pass pass : passes) {
                boolean timesIndex = direction == Direction.FORWARD_TIMES_INDEX && pass.low() == 0;
                launch(card, "forwardPass", pass, values, timesIndex ? logSize : 0);
            }
        }
    }

    /** Computes {@code minuend - inverse(values * times)} in place. Either operand may be {@link Region#NONE}. */
    public void runInverse(Card card, Region values, Region times, Region minuend) {
        for (Pass pass : passes.reversed()) {
            Region factor = pass.low() + pass.bits() == logSize ? times : Region.NONE;
            Region from = pass.low() == 0 ? minuend : Region.NONE;
            launch(card, "inversePass", pass, values, factor, from);
        }
    }

    /** Copies between natural and bit-reversed order. */
    public void reverse(Card card, Region from, Region to) {
        card.launch("reverseOrder", 1 << logSize, from, logSize, to);
    }

    private void launch(Card card, String kernel, Pass pass, Region values, Object... more) {
        int size = 1 << logSize;
        List<Object> arguments =
                new ArrayList<>(List.of(values, size, pass.low(), pass.bits(), twiddles, pass.fine(), pass.coarse()));
        Collections.addAll(arguments, more);
        card.compute().launchBlocks(card.kernel(kernel), Math.ceilDiv(size, TILE), arguments.toArray());
    }

    private Fr directed(Fr value) {
        return direction == Direction.INVERSE ? value.invert() : value;
    }

    private void fillTwists(Card card, Region table, int bits, Fr scale, Fr shift, Fr root) {
        long count = table.bytes() / Fr.BYTES;
        card.compute().write(List.of(scale, shift, root), constants);
        card.launch("fillTwists", count, constants, bits, count, table);
    }
}
