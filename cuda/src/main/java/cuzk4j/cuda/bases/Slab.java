package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Region;

/** The unit in which one card's key moves its bases between the tiers: card, pinned host memory and file. */
final class Slab {
    final SlabId id;

    /** Its addresses on the card, which have memory behind them only while it is meant to be there. */
    final Region region;

    volatile boolean onCard;

    Slab(SlabId id, Region region) {
        this.id = id;
        this.region = region;
    }
}
