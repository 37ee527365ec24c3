package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.scheduler.CircuitState.Succession;
import java.util.List;

/**
 * Replaces the keys of a circuit whose files have changed. The loaded keys serve until a key of the next generation has
 * proved a sample: the engine's next warm-up job for that circuit is its <em>trial</em>.
 */
record Replacement(Context context, WorkQueue queue, Circuits circuits, Lifecycle lifecycle) {
    /** A trial that is under way says nothing about the files as they are now. */
    void filesChanged(CircuitState circuit) {
        circuit.succession = Succession.DUE;
        circuit.preparedSuspect = false;
        Failure outdated = new Failure(Failure.Cause.CANCELLED, "its files have changed again");
        trials(circuit).forEach(trial -> queue.fail(trial, outdated));
    }

    void advance() {
        for (CircuitState circuit : circuits.all()) {
            if (circuit.succession == Succession.NONE) {
                continue;
            }
            if (circuit.keysOf(circuit.generation).noneMatch(key -> key.state() == Key.State.READY)) {
                promote(circuit);
            } else if (circuit.succession == Succession.DUE) {
                if (trials(circuit).isEmpty()) {
                    circuit.retireKeys(circuit.generation + 1);
                }
            } else if (!(circuit.policy.deadline() && queue.hasWorkFor(circuit))) {
                // A PoSt that is under way first ends with the key that it has.
                context.inform("the new key of %s has proved a sample, and takes over".formatted(circuit.id));
                circuit.preparedSuspect = false;
                promote(circuit);
                if (circuit.preloaded && lifecycle.closedTo(circuit.id.kind()) == null) {
                    queue.add(Preload.unasked(context, circuit));
                }
            }
        }
    }

    private void promote(CircuitState circuit) {
        trials(circuit).forEach(trial -> trial.trial = false);
        circuit.retireKeys(circuit.generation++);
        // A card that had no room for both generations has room for one.
        circuit.keysOf(circuit.generation).forEach(Key::forgetFailure);
        circuit.succession = Succession.NONE;
        if (circuit.hasFault(CircuitFault.Kind.SUCCESSOR_FAILED)) {
            circuit.fault = null;
        }
    }

    private List<QueueEntry> trials(CircuitState circuit) {
        return queue.entriesFor(circuit, circuit.generation + 1);
    }
}
