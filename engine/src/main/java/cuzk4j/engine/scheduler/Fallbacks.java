package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Lets a job whose prepared key keeps failing go on with the plain one, and then judges the prepared key.
 *
 * <p>The card or the {@code .params} file may be the culprit, so the prepared key comes back afterwards, by way of a
 * trial. It is rejected only when it has twice failed where the plain key then succeeded.
 */
final class Fallbacks {
    /** It lasts until this entry has ended. */
    private record Fallback(QueueEntry entry, Failure failure) {}

    private final Context context;
    private final Map<CircuitState, Fallback> running = new LinkedHashMap<>();

    Fallbacks(Context context) {
        this.context = context;
    }

    void begin(QueueEntry entry, Failure failure) {
        CircuitState circuit = requireNonNull(entry.circuit);
        if (running.putIfAbsent(circuit, new Fallback(entry, failure)) == null) {
            context.emit(new Command.SuspendPrepared(circuit.id));
            context.warn("%s tries its plain key, since the prepared one failed: %s"
                    .formatted(circuit.id, failure.message()));
        }
        // A key that is still being opened may be about to get the prepared file.
        entry.keys().filter(key -> key.format.prepared() || !key.onCard()).forEach(Key::retire);
    }

    void advance() {
        for (CircuitState circuit : List.copyOf(running.keySet())) {
            Fallback fallback = requireNonNull(running.get(circuit));
            if (fallback.entry.ended) {
                running.remove(circuit);
                end(circuit, fallback);
            }
        }
    }

    private void end(CircuitState circuit, Fallback fallback) {
        boolean plainSucceeded = !fallback.entry.failed;
        if (plainSucceeded && circuit.preparedSuspect) {
            context.emit(new Command.RejectPrepared(
                    circuit.id, "has twice failed where the plain key succeeded: " + fallback.failure.message()));
        } else {
            circuit.preparedSuspect |= plainSucceeded;
            circuit.succession = CircuitState.Succession.DUE;
        }
        context.emit(new Command.ResumePrepared(circuit.id));
    }
}
