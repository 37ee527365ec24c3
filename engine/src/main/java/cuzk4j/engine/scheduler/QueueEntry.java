package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Rank;
import cuzk4j.filecoin.model.ProofKind;
import org.jspecify.annotations.Nullable;

/** Something in the queue that needs a circuit's key on a card. */
abstract sealed class QueueEntry permits Job, Preload {
    final long id;
    final ProofKind kind;
    final KindPolicy policy;
    final long arrivedAt;
    Rank rank;

    /** Null until the request is decoded. */
    @Nullable
    CircuitState circuit;

    boolean ended;

    QueueEntry(long id, ProofKind kind, Rank rank, long arrivedAt) {
        this.id = id;
        this.kind = kind;
        this.policy = KindPolicy.of(kind);
        this.rank = rank;
        this.arrivedAt = arrivedAt;
    }

    /** Whether anything is left that this card could be given, now or later. */
    abstract boolean wants(ScheduledCard card);

    /** Whether no other card can stand in for this one. */
    abstract boolean insistsOn(ScheduledCard card);

    /** How many cards it could keep busy. */
    abstract int width();
}
