package cuzk4j.bridges.damocles;

import cuzk.v1.ProofKind;
import java.util.Locale;

/** The steps of sealing that damocles can hand to us. */
public enum ProcessorStage {
    C2(ProofKind.POREP_SEAL_COMMIT),
    SNAP_PROVE(ProofKind.SNAP_DEALS_UPDATE);

    final ProofKind proofKind;

    ProcessorStage(ProofKind proofKind) {
        this.proofKind = proofKind;
    }

    /** The name in damocles's configuration and in the ready line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
