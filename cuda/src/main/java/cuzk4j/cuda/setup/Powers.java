package cuzk4j.cuda.setup;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.math.Fr;
import java.util.List;

/** Fills card memory with a geometric sequence. */
public record Powers(Region constants) {
    /** Each thread pays two exponentiations to start, so it makes this many values. */
    private static final int SHARE = 256;

    public static Powers layOut(BumpAllocator room) {
        return new Powers(room.take(2 * Fr.BYTES));
    }

    public void fill(Card card, Fr first, Fr ratio, int count, Region out) {
        card.compute().write(List.of(first, ratio), constants);
        card.launch("powers", Math.ceilDiv(count, SHARE), constants, count, out);
    }
}
