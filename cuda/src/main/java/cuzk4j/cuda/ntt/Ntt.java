package cuzk4j.cuda.ntt;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.Region;
import cuzk4j.math.Fr;
import java.util.ArrayList;
import java.util.List;

/**
 * One transform of a fixed size, with its tables on the card. Evaluations are in natural order and coefficients in
 * bit-reversed order, so neither direction moves anything. {@code ntt.cu} explains the passes.
 */
public final class Ntt {
    static final int MOST_LOG_SIZE = 27;

    private static final int PASS_BITS = 9;
    private static final int TILE = 1024;
    private static final int THREADS = 128;
    private static final int TWIDDLES = 1 << (PASS_BITS - 1);
    /** A twiddle is stored once for each part of the factor that it meets. */
    private static final int PARTS = 2;

    /**
     * What a transform computes.
     *
     * @param coset the evaluations are at this times the roots of unity
     * @param scale multiplies the output. An inverse transform does not divide by the size unless this does.
     */
    record Kind(boolean forward, Fr coset, Fr scale) {}

    private record Pass(int low, int bits, Region fine, Region coarse) {}

    private final Card card;
    private final int logSize;
    private final Kind kind;
    private final Region twiddles;
    private final Region constants;
    private final List<Pass> passes = new ArrayList<>();

    /** Only lays the tables out; {@link #prepare} fills them. */
    Ntt(Card card, int logSize, Kind kind, Carver tables) {
        if (logSize < 1 || logSize > MOST_LOG_SIZE) {
            throw new IllegalArgumentException("A domain of 2^" + logSize + " is outside 2^1 to 2^" + MOST_LOG_SIZE);
        }
        this.card = card;
        this.logSize = logSize;
        this.kind = kind;
        twiddles = tables.take((long) TWIDDLES * PARTS * Fr.BYTES);
        constants = tables.take(3 * Fr.BYTES);
        int low = 0;
        for (int left = Math.ceilDiv(logSize, PASS_BITS); left > 0; left--) {
            int bits = (logSize - low) / left;
            boolean allOnes = low == 0 && left > 1 && kind.coset().equals(Fr.ONE);
            Region fine = allOnes ? Region.NONE : tables.take((long) Fr.BYTES << (Math.min(low, PASS_BITS) + bits));
            Region coarse = low > PASS_BITS ? tables.take((long) Fr.BYTES << (low - PASS_BITS + bits)) : Region.NONE;
            passes.add(new Pass(low, bits, fine, coarse));
            low += bits;
        }
    }

    public void prepare() {
        writeTwiddles();
        for (Pass pass : passes) {
            int reach = pass.low() + pass.bits();
            Fr root = directed(Fr.rootOfUnity(reach));
            Fr shift = directed(kind.coset()).pow(1L << (logSize - reach));
            fillTwists(pass.fine(), pass.bits(), reach == logSize ? kind.scale() : Fr.ONE, shift, root);
            fillTwists(pass.coarse(), pass.bits(), Fr.ONE, Fr.ONE, root.pow(1 << PASS_BITS));
        }
    }

    /** Transforms in place. */
    public void run(Region values) {
        if (kind.forward()) {
            passes.forEach(pass -> launch("forwardPass", pass, values, Region.NONE, Region.NONE));
        } else {
            runInverse(values, Region.NONE, Region.NONE);
        }
    }

    /** Computes {@code minuend - inverse(values * times)} in place. Either operand may be {@link Region#NONE}. */
    public void runInverse(Region values, Region times, Region minuend) {
        for (Pass pass : passes.reversed()) {
            Region factor = pass.low() + pass.bits() == logSize ? times : Region.NONE;
            Region from = pass.low() == 0 ? minuend : Region.NONE;
            launch("inversePass", pass, values, factor, from);
        }
    }

    /** Copies between natural and bit-reversed order. */
    public void reverse(Region from, Region to) {
        card.compute().launch(card.kernel("ntt", "reverseOrder", 256), 1 << logSize, from, logSize, to);
    }

    /** The forward kernel ignores the last two operands. */
    private void launch(String kernel, Pass pass, Region values, Region times, Region minuend) {
        int size = 1 << logSize;
        card.compute()
                .launchBlocks(
                        card.kernel("ntt", kernel, THREADS),
                        Math.ceilDiv(size, TILE),
                        values,
                        size,
                        pass.low(),
                        pass.bits(),
                        twiddles,
                        pass.fine(),
                        pass.coarse(),
                        times,
                        minuend);
    }

    private Fr directed(Fr value) {
        return kind.forward() ? value : value.invert();
    }

    /** Part p of a factor is worth 2^(32 p limbs), and the kernel's reduction divides by 2^(32 (limbs + 1)). */
    private void writeTwiddles() {
        int limbs = 8 / PARTS;
        Fr limb = Fr.of(1L << Integer.SIZE);
        Fr root = directed(Fr.rootOfUnity(PASS_BITS));
        Fr twiddle = limb.pow(limbs + 1).multiply(limb.pow(8).invert());
        List<Fr> table = new ArrayList<>();
        for (int k = 0; k < TWIDDLES; k++, twiddle = twiddle.multiply(root)) {
            for (int part = 0; part < PARTS; part++) {
                table.add(twiddle.multiply(limb.pow((long) part * limbs)));
            }
        }
        card.compute().write(table, twiddles);
    }

    private void fillTwists(Region table, int bits, Fr scale, Fr shift, Fr root) {
        long count = table.bytes() / Fr.BYTES;
        card.compute().write(List.of(scale, shift, root), constants);
        card.compute().launch(card.kernel("ntt", "fillTwists", 256), count, constants, bits, count, table);
    }
}
