package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Rank;

/** A request to have a circuit's key on every card that serves it. */
final class Preload extends QueueEntry {
    /** Whether it had to wait for a load. */
    boolean waited;

    /** False if the scheduler itself brings back what was preloaded, so that nobody waits for an answer. */
    final boolean asked;

    /** Bulk preloads share one priority, so that they are served in the order in which they were asked for. */
    Preload(long id, CircuitState circuit, long arrivedAt, boolean asked) {
        super(
                id,
                circuit.id.kind(),
                new Rank(circuit.policy.urgent() ? circuit.policy.priority() : Priority.NORMAL, id, 0),
                arrivedAt);
        this.circuit = circuit;
        this.asked = asked;
    }

    /** Loads again what was preloaded, on the cards that have lost it. */
    static Preload unasked(Context context, CircuitState circuit) {
        return new Preload(context.nextId(), circuit, context.now, false);
    }

    @Override
    boolean wants(ScheduledCard card) {
        return circuit != null && circuit.readyKey(card) == null;
    }

    @Override
    boolean insistsOn(ScheduledCard card) {
        return true;
    }

    @Override
    int width() {
        return 0;
    }
}
