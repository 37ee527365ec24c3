package cuzk4j.filecoin.model;

/**
 * What a sample request is made from. Equal options give equal requests.
 *
 * @param sectors how many; more than one only for WindowPoSt
 * @param sector the first sector's number
 */
public record SampleOptions(int sectors, long miner, long sector, long seed) {}
