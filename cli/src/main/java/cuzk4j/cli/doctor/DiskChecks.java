package cuzk4j.cli.doctor;

import cuzk4j.cli.doctor.PlanChecks.Placed;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.support.IoText;
import cuzk4j.support.Units;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What it costs to read from the file the bases that have no other home. */
final class DiskChecks {
    private static final Duration DEADLINE = Duration.ofMinutes(30);

    /** The rest is for reading the sectors, the card's work, a second attempt, and getting the message on chain. */
    private static final Duration LONGEST_READING = DEADLINE.dividedBy(3);

    private final EngineConfig config;
    private final int partitions;
    private final Findings findings;
    private final Map<FileStore, Double> speeds = new HashMap<>();

    /** {@code partitions} is the number of WindowPoSts in one deadline. */
    DiskChecks(EngineConfig config, int partitions, Findings findings) {
        this.config = config;
        this.partitions = partitions;
        this.findings = findings;
    }

    /** Whether a deadline depends on the disk. */
    static boolean hasDeadline(Placed placed) {
        return placed.id().kind() == ProofKind.WINDOW_POST && placed.homes().fileBytes() > 0;
    }

    void time(Placed placed, Path file) {
        try {
            judge(placed, speed(file, file.getParent()));
        } catch (IOException e) {
            findings.fault(
                    "disk",
                    "cannot read " + file + ": " + IoText.reason(e),
                    "see dmesg, and copy the file to another disk");
        }
    }

    /**
     * The bytes a second of the disk that holds a circuit's file, or that a download would go to. Empty if that disk
     * cannot be tried.
     */
    OptionalDouble speedFor(CircuitId id, ParameterStore store) {
        Path place = store.locate(id)
                .or(() ->
                        store.directories().stream().filter(Files::isDirectory).findFirst())
                .orElseGet(() -> Account.nearestExisting(store.directories().getFirst()));
        try {
            return OptionalDouble.of(speed(place, place));
        } catch (IOException e) {
            findings.note("disk", place + " cannot be timed: " + IoText.reason(e));
            return OptionalDouble.empty();
        }
    }

    /** Each disk is timed once, with the first file or directory that is on it. */
    private double speed(Path place, @Nullable Path shownAs) throws IOException {
        FileStore disk = Files.getFileStore(place);
        Double speed = speeds.get(disk);
        if (speed == null) {
            speed = Files.isDirectory(place) ? DiskSpeed.ofTrialFile(place) : DiskSpeed.of(place);
            speeds.put(disk, speed);
            findings.ok("disk", "%s is read at %s/s".formatted(shownAs, Units.bytes(speed.longValue())));
        }
        return speed;
    }

    /** What the daemon would use of a disk's speed. */
    static double allowed(EngineConfig config, double diskSpeed) {
        long most = config.get(Setting.MAX_READ_RATE);
        return most > 0 ? Math.min(diskSpeed, (double) most) : diskSpeed;
    }

    /** The speed is in bytes a second. */
    void judge(Placed placed, double diskSpeed) {
        long bytes = placed.homes().fileBytes();
        CircuitId id = placed.id();
        if (!hasDeadline(placed)) {
            return;
        }
        double seconds = bytes / allowed(config, diskSpeed);
        String cost = "each partition waits %s for the disk".formatted(Units.span(seconds));
        if (partitions * seconds <= LONGEST_READING.toSeconds()) {
            findings.ok(
                    id.toString(),
                    cost
                            + ", which is in time for up to %d in a deadline"
                                    .formatted((long) (LONGEST_READING.toSeconds() / seconds)));
            return;
        }
        long neededMib = Math.ceilDiv(partitions * bytes / LONGEST_READING.toSeconds() + 1, 1 << 20);
        findings.warning(
                id.toString(),
                cost
                        + ", so a deadline with %d spends %s of its %d minutes on reading"
                                .formatted(partitions, Units.span(partitions * seconds), DEADLINE.toMinutes()),
                diskSpeed >= neededMib << 20
                        ? "raise srs.max_read_rate to \"" + neededMib + "MiB\" or more"
                        : "move the file to a disk that reads " + neededMib + " MiB/s or more"
                                + (config.get(Setting.MAX_READ_RATE) > 0 ? ", and remove srs.max_read_rate" : ""));
    }
}
