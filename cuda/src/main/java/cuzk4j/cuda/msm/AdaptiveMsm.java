package cuzk4j.cuda.msm;

import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;

/**
 * An MSM over scalars that the card has yet to compute. It is planned for their usual density, and planned again if
 * nearly all turn out to be zero, as a SnapDeals partition's do over zeros.
 */
public final class AdaptiveMsm {
    /** Below this share of scalars that are not zero, gathering them repays the card's wait for a new plan. */
    private static final double SPARSE = 1.0 / 6;

    private final Card card;
    private final Limits limits;
    private final Bases bases;
    private final Scalars.Dense scalars;
    private final Region room;
    private Msm msm;

    public AdaptiveMsm(Card card, Limits limits, Bases bases, Scalars.Dense scalars, Region room) {
        this.card = card;
        this.limits = limits;
        this.bases = bases;
        this.scalars = scalars;
        this.room = room;
        msm = new Msm(card, limits, bases, scalars, room);
    }

    /** See {@link Msm#prefetch}. */
    public void prefetch(Script script, Region inUse) {
        msm.prefetch(script, inUse);
    }

    /** These must be the script's last steps. */
    public void write(Script script) {
        script.addBrief(TaskStage.MSM_H, () -> {
            if (NonZeros.estimateShare(card, scalars.values(), room) < SPARSE) {
                planAgain(script);
            }
        });
        msm.write(script);
    }

    public <P extends Point<P>> P result(Group<P> group) {
        return msm.result(group, 0);
    }

    private void planAgain(Script script) {
        Msm sparse;
        try {
            sparse = new Msm(card, limits, bases, new NonZeros(card, scalars.values(), room), room);
        } catch (InsufficientMemoryException _) {
            // The first plan needs no room to gather into.
            return;
        }
        msm.abandon();
        msm = sparse;
        script.replaceRest(() -> sparse.write(script));
    }
}
