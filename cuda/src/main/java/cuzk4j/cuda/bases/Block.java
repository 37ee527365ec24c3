package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.Query;
import org.jspecify.annotations.Nullable;

/** Consecutive bases of one query that share a home. With neither of the other two, their home is the file. */
final class Block {
    final Query query;
    final int first;
    final int count;

    /** Where they are if they are on the card. */
    final Region place;

    volatile boolean onCard;
    volatile @Nullable HostBlock host;

    Block(Query query, int first, int count, Region place) {
        this.query = query;
        this.first = first;
        this.count = count;
        this.place = place;
    }

    long bytes() {
        return place.bytes();
    }

    @Nullable
    HostBlock filledHost() {
        HostBlock copy = host;
        return copy != null && copy.isFilled() ? copy : null;
    }

    void releaseHost() {
        HostBlock copy = host;
        if (copy != null) {
            host = null;
            copy.release();
        }
    }
}
