package cuzk4j.groth16.backend;

import java.util.Locale;

/** What a task spends its time on. The labels are the names in metrics, on the status page and in reports. */
public enum TaskStage {
    LOAD,
    SETUP,
    EVALUATE,
    NTT,
    MSM_H,
    MSM_BITS,
    MSM_FIELDS,
    /** The card is idle until bases arrive from host memory. */
    COPY_WAIT,
    /** The card is idle until bases arrive from a file. */
    DISK_WAIT,
    /** The card is idle until the host has written more of the witness. */
    WITNESS_WAIT;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
