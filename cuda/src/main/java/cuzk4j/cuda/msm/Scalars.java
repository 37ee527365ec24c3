package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.Region;
import cuzk4j.math.Fr;

/** The scalars of an MSM: one or more lists of them, all over the same bases. */
public interface Scalars {
    /** Consecutive bases. */
    record Chunk(int first, int count) {}

    /** Full-size scalars on the card. {@code baseOf} gives each one's base in its chunk; without it they are in step. */
    record Digits(Region values, Region baseOf) {}

    int lists();

    /** Whether some scalars are single bits, which {@link #writePatterns} accounts for. */
    boolean hasBits();

    /** The number of full-size scalars that each list has for a chunk. Some may have no base. */
    int count(Chunk chunk);

    /** The share of those that is expected not to be zero. Only speed depends on it. */
    double density();

    /** The memory that {@link #digits} needs for that many scalars. */
    long bufferBytes(int count);

    /** Queues whatever brings one list's scalars for a chunk onto the card. */
    Digits digits(int list, Chunk chunk, Region buffer);

    /** Queues one entry for each base of a chunk, keyed by its bits in some of the lists. */
    void writePatterns(Chunk chunk, int firstList, int lists, Region entries);

    /** One list, already on the card, with a scalar for each base. */
    record Dense(Region values, double density) implements Scalars {
        @Override
        public int lists() {
            return 1;
        }

        @Override
        public boolean hasBits() {
            return false;
        }

        @Override
        public int count(Chunk chunk) {
            return chunk.count();
        }

        @Override
        public long bufferBytes(int count) {
            return 0;
        }

        @Override
        public Digits digits(int list, Chunk chunk, Region buffer) {
            return new Digits(values.from((long) Fr.BYTES * chunk.first()), Region.NONE);
        }

        @Override
        public void writePatterns(Chunk chunk, int firstList, int lists, Region entries) {
            throw new UnsupportedOperationException("A dense list has no bits");
        }
    }
}
