package cuzk4j.groth16.backend;

/**
 * The memory that a key's bases take.
 *
 * @param deviceBytes on the card
 * @param hostBytes streamed from the host or, on the CPU back end, held there
 */
public record Footprint(long deviceBytes, long hostBytes) {}
