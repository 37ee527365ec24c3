package cuzk4j.cli.doctor;

import cuzk4j.groth16.timing.SectorTime;
import cuzk4j.support.Units;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalDouble;

/**
 * Says what a sector's time means: sectors a day, and what limits them.
 *
 * @param busRate in bytes a second
 * @param diskRate the same, or empty if it is not known or does not matter
 */
record SpeedText(boolean prepared, double busRate, OptionalDouble diskRate) {
    /** Waiting for bases counts as the limit once it adds a tenth to a sector's time. */
    private static final double NOTICEABLE = 1.1;

    /** {@code filled} is the percentage of the sector that holds data. */
    String figure(SectorTime time, int filled) {
        double seconds = time.seconds(busRate, diskRate.orElse(Double.POSITIVE_INFINITY));
        return "%s (%s each), %d%% filled, with %s"
                .formatted(
                        perDay(seconds), Units.seconds(seconds), filled, prepared ? "a prepared key" : "the plain key");
    }

    String limit(SectorTime time) {
        double withoutDisk = time.seconds(busRate, Double.POSITIVE_INFINITY);
        String read = Units.bytes(time.diskBytes()) + " for each sector";
        if (diskRate.isPresent() && time.seconds(busRate, diskRate.getAsDouble()) > NOTICEABLE * withoutDisk) {
            return "the disk is the limit: it reads %s, at %s. A faster one, or more host memory, gives up to %s"
                    .formatted(read, rate(diskRate.getAsDouble()), perDay(withoutDisk));
        }
        if (withoutDisk > NOTICEABLE * time.cardSeconds()) {
            return "the card's bus is the limit, at %s. A faster slot gives up to %s"
                    .formatted(rate(busRate), perDay(time.cardSeconds()));
        }
        if (time.diskBytes() == 0) {
            return "the card is the limit: nothing is read from the disk while it proves";
        }
        return diskRate.isPresent()
                ? "the card is the limit: the disk reads %s in time, at %s"
                        .formatted(read, rate(diskRate.getAsDouble()))
                : "the card is the limit, if the disk can read %s in time. --disk-speed tells".formatted(read);
    }

    private static String perDay(double seconds) {
        return String.format(
                Locale.ROOT, "%,.0f sectors a day", Duration.ofDays(1).toSeconds() / seconds);
    }

    private static String rate(double bytesPerSecond) {
        return Units.bytes((long) bytesPerSecond) + "/s";
    }
}
