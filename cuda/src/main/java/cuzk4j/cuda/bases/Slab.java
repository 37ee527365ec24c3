package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.Query;
import org.jspecify.annotations.Nullable;

/** Consecutive bases of one query that share a home. With neither of the other two, their home is the file. */
final class Slab {
    final Query query;
    final int first;
    final int count;

    /** Where they are if they are on the card. */
    final Region region;

    volatile boolean onCard;
    volatile @Nullable PinnedSlab host;

    Slab(Query query, int first, int count, Region region) {
        this.query = query;
        this.first = first;
        this.count = count;
        this.region = region;
    }

    long bytes() {
        return region.bytes();
    }

    @Nullable
    PinnedSlab filledHost() {
        PinnedSlab copy = host;
        return copy != null && copy.isFilled() ? copy : null;
    }

    void releaseHost() {
        PinnedSlab copy = host;
        if (copy != null) {
            host = null;
            copy.release();
        }
    }
}
