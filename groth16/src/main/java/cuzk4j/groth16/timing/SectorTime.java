package cuzk4j.groth16.timing;

import cuzk4j.groth16.backend.Footprint;

/**
 * The sustained time of one sector: a quotient for each partition, and its share of a pass over L, A and B. A pass waits
 * for as long as fetching its bases outlasts its MSMs.
 *
 * @param sums for all partitions of one sector
 * @param placement where the bases are. Those of H come first in each tier.
 * @param quotientBytes the size of H
 * @param sharingSectors how many sectors share one pass over L, A and B
 */
public record SectorTime(
        PassTime quotient, PassTime sums, int partitions, Footprint placement, long quotientBytes, int sharingSectors) {
    /** With no waiting for bases. */
    public double cardSeconds() {
        return partitions * quotient.seconds() + sums.seconds();
    }

    /** Both rates are in bytes a second, and may be infinite. What is read from the disk crosses the bus too. */
    public double seconds(double busRate, double diskRate) {
        Fetch bus = beyond(placement.deviceBytes());
        Fetch disk = fromFile();
        return cardSeconds()
                + partitions * quotient.waitFor(Math.max(bus.quotient() / busRate, disk.quotient() / diskRate))
                + sums.waitFor(Math.max(bus.sums() / busRate, disk.sums() / diskRate));
    }

    /** What the disk reads for each sector. */
    public long diskBytes() {
        return partitions * fromFile().quotient() + fromFile().sums();
    }

    /** The bytes for one quotient, and for one sector's share of the other pass. */
    private record Fetch(long quotient, long sums) {}

    private Fetch fromFile() {
        return beyond(placement.deviceBytes() + placement.hostBytes());
    }

    private Fetch beyond(long heldBytes) {
        long all = placement.deviceBytes() + placement.hostBytes() + placement.fileBytes();
        long ofQuotient = Math.max(0, quotientBytes - heldBytes);
        return new Fetch(ofQuotient, (all - heldBytes - ofQuotient) / sharingSectors);
    }
}
