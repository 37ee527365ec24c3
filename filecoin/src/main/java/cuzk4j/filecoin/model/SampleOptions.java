package cuzk4j.filecoin.model;

/**
 * What a sample request is made from. Equal options give equal requests.
 *
 * @param sectors how many; more than one only for WindowPoSt
 * @param sector the first sector's number
 * @param filled the percentage of a sector that holds data. The rest is zeros. It makes no difference to a PoSt
 */
public record SampleOptions(int sectors, long miner, long sector, long seed, int filled) {
    /** All of a sector, in percent. */
    public static final int FULL = 100;

    public SampleOptions {
        if (filled < 0 || filled > FULL) {
            throw new IllegalArgumentException("a sector is from 0 to 100 percent filled, not " + filled);
        }
    }

    /** For sectors that are full of data. */
    public SampleOptions(int sectors, long miner, long sector, long seed) {
        this(sectors, miner, sector, seed, FULL);
    }
}
