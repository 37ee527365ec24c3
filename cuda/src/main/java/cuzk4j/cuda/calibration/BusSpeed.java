package cuzk4j.cuda.calibration;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.cuda.driver.Region;

/** Times copies from pinned host memory to a card. */
public final class BusSpeed {
    private static final long BYTES = 64 << 20;
    private static final int COPIES = 8;

    private BusSpeed() {}

    /** In bytes a second. It is that of the fastest copy, since an idle link takes a moment to reach its full speed. */
    public static double of(Card card, CardMemory memory) {
        Region target = memory.allocate(BYTES);
        try (PinnedMemory source = new PinnedMemory(card, BYTES)) {
            long fastest = Long.MAX_VALUE;
            for (int i = 0; i < COPIES; i++) {
                long start = System.nanoTime();
                card.copy().upload(source.segment(), target);
                card.copy().synchronize();
                fastest = Math.min(fastest, System.nanoTime() - start);
            }
            return BYTES * 1e9 / fastest;
        } finally {
            memory.release(target);
        }
    }
}
