package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Script;
import cuzk4j.math.Fr;

/** The scalars of an MSM: one or more lists of them, all over the same bases. */
public interface Scalars {
    /** Recoding mixes the limbs of so many neighbours. */
    int PLANE = 256;

    /** Consecutive bases. */
    record Chunk(int first, int count) {}

    /**
     * A chunk's full-size scalars, on the card and {@linkplain #recode recoded}.
     *
     * @param list holds them from number {@code first} on
     * @param baseOf gives each one's base in its chunk; without it they are in step
     */
    record Digits(Region list, int first, Region baseOf) {
        long length() {
            return list.bytes() / Fr.BYTES;
        }
    }

    /** Brings a list into the form of {@code digits.cuh}, in place. It may be recoded in parts that begin at a {@link #PLANE}. */
    static void recode(Card card, Region list) {
        card.launch("recodeScalars", list.bytes() / Fr.BYTES, list, list.bytes() / Fr.BYTES);
    }

    /** Queues what must come before any other use. */
    default void prepare(Card card) {}

    /** Adds the steps that must come before a chunk's. */
    default void bring(Script script, Chunk chunk) {}

    /** More than one if the scalars arrive while the MSM runs. */
    default int leastChunks() {
        return 1;
    }

    int lists();

    /** Whether some scalars are single bits, which {@link #writePatterns} accounts for. */
    default boolean hasBits() {
        return false;
    }

    /** The number of full-size scalars that each list has for a chunk. Some may have no base. */
    int count(Chunk chunk);

    /** The share of those that is expected not to be zero. Only speed depends on it. */
    double density();

    /** The memory that {@link #digits} needs for that many scalars. */
    long bufferBytes(int count);

    /** Queues whatever brings one list's scalars for a chunk onto the card. */
    Digits digits(int list, Chunk chunk, Region buffer);

    /** Queues one entry for each base of a chunk, keyed by its bits in some of the lists. */
    default void writePatterns(Chunk chunk, int firstList, int lists, Region entries) {
        throw new UnsupportedOperationException("These scalars have no bits");
    }

    /** One list, already on the card, with a scalar for each base. The MSM overwrites it. */
    record Dense(Region values, double density) implements Scalars {
        @Override
        public void prepare(Card card) {
            recode(card, values);
        }

        @Override
        public int lists() {
            return 1;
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
            return new Digits(values, chunk.first(), Region.NONE);
        }
    }
}
