package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Span.Stage;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One Groth16 proof of a job. It needs a quotient pass and a sums pass, in either order and on any cards. Both are
 * deterministic, so a finished one outlives its witness and its key.
 */
final class Partition {
    /** A failed attempt, with the cards that took part and the form of their keys. */
    record Attempt(List<ScheduledCard> cards, boolean prepared, Failure.Cause cause) {}

    final Job job;
    final int index;

    /** The running or finished passes of the current attempt. */
    final Map<Stage, Pass> passes = new EnumMap<>(Stage.class);

    final List<Attempt> failedAttempts = new ArrayList<>();

    /** The unresponsive cards from which a pass of it was moved. */
    final Set<ScheduledCard> rescuedFrom = new HashSet<>();

    /** Holds its witness until both passes have begun. */
    @Nullable
    Buffer buffer;

    /** A repeated attempt stays on one card, so that another failure has one suspect. */
    @Nullable
    ScheduledCard onlyCard;

    /** A card has found every constraint satisfied by one of its witnesses, so the request is sound. */
    boolean satisfied;

    boolean awaitsDiagnosis;
    byte @Nullable [] proof;
    long witnessNanos;
    long cardNanos;

    Partition(Job job, int index) {
        this.job = job;
        this.index = index;
    }

    boolean needs(Stage stage) {
        return !awaitsDiagnosis && !passes.containsKey(stage);
    }

    boolean needsCard() {
        return needs(Stage.QUOTIENT) || needs(Stage.SUMS);
    }

    boolean computed() {
        return passes.size() == 2 && passes.values().stream().allMatch(pass -> pass.done);
    }

    boolean hasWitness() {
        return buffer != null && buffer.writingFor == null;
    }

    boolean maySumWith(Key key) {
        return hasWitness() || (buffer != null && buffer.underWay && key.followsWitness);
    }

    boolean mayRunOn(ScheduledCard card) {
        return onlyCard == null || onlyCard == card;
    }

    void dropWitness() {
        if (buffer != null) {
            buffer.owner = null;
            buffer = null;
        }
    }

    /** Forgets the witness and both passes; a pass that is still running no longer counts for this partition. */
    void reset() {
        dropWitness();
        passes.clear();
    }
}
