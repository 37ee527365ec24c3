package cuzk4j.cuda.setup;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.Region;
import cuzk4j.math.Fr;
import java.util.List;

/** Fills card memory with a geometric sequence. */
public record Powers(Card card, Region constants) {
    /** Each thread pays two exponentiations to start, so it makes this many values. */
    private static final int SHARE = 256;

    static Powers layOut(Card card, Carver room) {
        return new Powers(card, room.take(2 * Fr.BYTES));
    }

    public void fill(Fr first, Fr ratio, int count, Region out) {
        card.compute().write(List.of(first, ratio), constants);
        card.compute().launch(card.kernel("setup", "powers", 256), Math.ceilDiv(count, SHARE), constants, count, out);
    }
}
