package cuzk4j.groth16.timing;

import cuzk4j.groth16.backend.TaskStage;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The device's own time for a pass, without its waits for bases.
 *
 * @param msmSeconds the part during which bases can be on their way
 */
public record PassTime(double seconds, double msmSeconds) {
    static PassTime of(Map<String, Long> stageNanos) {
        double all = stageNanos.values().stream().mapToLong(Long::longValue).sum() / 1e9;
        return new PassTime(
                all - seconds(stageNanos, TaskStage.COPY_WAIT, TaskStage.DISK_WAIT, TaskStage.WITNESS_WAIT),
                seconds(stageNanos, TaskStage.MSM_H, TaskStage.MSM_BITS, TaskStage.MSM_FIELDS));
    }

    public PassTime meanWith(PassTime other) {
        return new PassTime((seconds + other.seconds) / 2, (msmSeconds + other.msmSeconds) / 2);
    }

    /** How long the device is idle if the pass's bases take so long to arrive. */
    double waitFor(double fetchSeconds) {
        return Math.max(0, fetchSeconds - msmSeconds);
    }

    private static double seconds(Map<String, Long> stageNanos, TaskStage... stages) {
        return Stream.of(stages)
                        .mapToLong(stage -> stageNanos.getOrDefault(stage.label(), 0L))
                        .sum()
                / 1e9;
    }
}
