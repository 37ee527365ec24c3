package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Rank;

/** A request to have a circuit's key on every card that serves it. */
final class Preload extends QueueEntry {
    /** Whether it had to wait for a load. */
    boolean waited;

    /** False if the scheduler itself brings back what was preloaded, so that nobody waits for an answer. */
    final boolean asked;

    Preload(long id, CircuitState circuit, Rank rank, long arrivedAt, boolean asked) {
        super(id, circuit.id.kind(), rank, arrivedAt);
        this.circuit = circuit;
        this.asked = asked;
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
