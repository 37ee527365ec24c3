package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Rank;
import cuzk4j.filecoin.model.ProofKind;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

    /** It is a sample for the keys of changed files. See {@link Replacement}. */
    boolean trial;

    boolean ended;
    boolean failed;

    QueueEntry(long id, ProofKind kind, Rank rank, long arrivedAt) {
        this.id = id;
        this.kind = kind;
        this.policy = KindPolicy.of(kind);
        this.rank = rank;
        this.arrivedAt = arrivedAt;
    }

    /** The generation of the keys that it may use. Ask only once the circuit is known. */
    int generation() {
        return requireNonNull(circuit).generation + (trial ? 1 : 0);
    }

    Stream<Key> keys() {
        return circuit == null ? Stream.empty() : circuit.keysOf(generation());
    }

    @Nullable
    Key activeKey(ScheduledCard card) {
        return keyOn(card, Key::active);
    }

    /** Whether the card serves its kind, and has not just failed to load its key. */
    boolean servedBy(ScheduledCard card) {
        return card.serves(kind) && keyOn(card, key -> key.failure() != null) == null;
    }

    /** Whether anything is left that this card could be given, now or later. */
    abstract boolean wants(ScheduledCard card);

    /** Whether no other card can stand in for this one. */
    abstract boolean insistsOn(ScheduledCard card);

    /** How many cards it could keep busy. */
    abstract int width();

    private @Nullable Key keyOn(ScheduledCard card, Predicate<Key> test) {
        return circuit == null
                ? null
                : circuit.find(key -> key.card == card && key.generation == generation() && test.test(key));
    }
}
