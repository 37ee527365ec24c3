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
import java.util.Optional;
import java.util.OptionalDouble;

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

    /** Each disk is timed once, with the first file that is on it. */
    void time(Placed placed, Path file) {
        try {
            FileStore disk = Files.getFileStore(file);
            Double speed = speeds.get(disk);
            if (speed == null) {
                speed = DiskSpeed.of(file);
                speeds.put(disk, speed);
                findings.ok("disk", "%s is read at %s/s".formatted(file.getParent(), Units.bytes(speed.longValue())));
            }
            judge(placed, speed);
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
        Optional<Path> file = store.locate(id);
        Path place = file.or(() ->
                        store.directories().stream().filter(Files::isDirectory).findFirst())
                .orElseGet(() -> Account.nearestExisting(store.directories().getFirst()));
        try {
            FileStore disk = Files.getFileStore(place);
            Double speed = speeds.get(disk);
            if (speed == null) {
                speed = file.isPresent() ? DiskSpeed.of(place) : DiskSpeed.ofTrialFile(place);
                speeds.put(disk, speed);
                findings.ok("disk", "%s is read at %s/s".formatted(place, Units.bytes(speed.longValue())));
            }
            return OptionalDouble.of(speed);
        } catch (IOException e) {
            findings.note("disk", place + " cannot be timed: " + IoText.reason(e));
            return OptionalDouble.empty();
        }
    }

    /** The speed is in bytes a second. */
    void judge(Placed placed, double diskSpeed) {
        long bytes = placed.homes().fileBytes();
        CircuitId id = placed.id();
        if (!hasDeadline(placed)) {
            return;
        }
        boolean capped = config.get(Setting.MAX_READ_RATE) > 0 && config.get(Setting.MAX_READ_RATE) < diskSpeed;
        double seconds = bytes / (capped ? config.get(Setting.MAX_READ_RATE) : diskSpeed);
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
