package cuzk4j.bridges.damocles;

import java.util.Locale;

/** The steps of sealing that damocles can hand to us. */
public enum ProcessorStage {
    C2,
    SNAP_PROVE;

    /** The name in damocles's configuration and in the ready line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
