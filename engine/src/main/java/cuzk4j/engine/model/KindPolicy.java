package cuzk4j.engine.model;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.Lane;

/**
 * All that the engine knows about a proof kind.
 *
 * @param priority the priority of a request that names none
 * @param lane where its tasks run on a card; keys in the urgent lane are loaded at start and never evicted
 * @param deadline whether the chain sets a deadline; such jobs are never held for a batch, and are still accepted when
 *     the queue is full or the engine is draining
 */
public record KindPolicy(Priority priority, Lane lane, boolean deadline) {
    private static final KindPolicy SEALING = new KindPolicy(Priority.NORMAL, Lane.BULK, false);
    private static final KindPolicy WINDOW = new KindPolicy(Priority.HIGH, Lane.BULK, true);
    private static final KindPolicy WINNING = new KindPolicy(Priority.CRITICAL, Lane.URGENT, true);

    public static KindPolicy of(ProofKind kind) {
        return switch (kind) {
            case POREP, SNAP -> SEALING;
            case WINDOW_POST -> WINDOW;
            case WINNING_POST -> WINNING;
        };
    }

    /**
     * Whether a card may begin on a witness that is still being written. It pays for one long witness with a deadline.
     * Sealing has other partitions to fill that time.
     */
    public boolean startsEarly() {
        return deadline && !urgent();
    }

    public boolean urgent() {
        return lane == Lane.URGENT;
    }
}
