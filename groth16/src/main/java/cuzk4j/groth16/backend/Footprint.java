package cuzk4j.groth16.backend;

/**
 * How a key's bases are divided among their three memory tiers.
 *
 * @param deviceBytes on the card
 * @param hostBytes in host memory, from where a card copies them for each pass
 * @param fileBytes only in the file, from where they are read for each pass
 */
public record Footprint(long deviceBytes, long hostBytes, long fileBytes) {
    /** For a key that needs no file. */
    public Footprint(long deviceBytes, long hostBytes) {
        this(deviceBytes, hostBytes, 0);
    }
}
