package cuzk4j.engine;

import cuzk4j.filecoin.model.CircuitId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** When a circuit that needs it proves its next sample: after a minute, and then half as often each time, down to once an hour. */
final class Backoff {
    private static final Duration FIRST = Duration.ofMinutes(1);
    private static final Duration LONGEST = Duration.ofHours(1);

    private record Due(Duration after, Duration waited) {}

    private final Map<CircuitId, Due> waiting = new HashMap<>();
    private final Set<CircuitId> running = new HashSet<>();

    /** Takes the circuits that need a sample, once in each period, and returns those to try now. */
    synchronized List<CircuitId> due(List<CircuitId> needy, Duration period) {
        waiting.keySet().retainAll(needy);
        List<CircuitId> due = new ArrayList<>();
        for (CircuitId circuit : needy) {
            Due before = waiting.getOrDefault(circuit, new Due(FIRST, Duration.ZERO));
            Duration waited = running.contains(circuit) ? before.waited : before.waited.plus(period);
            if (waited.compareTo(before.after) >= 0 && running.add(circuit)) {
                due.add(circuit);
                Duration doubled = Collections.max(List.of(before.after.multipliedBy(2), FIRST));
                waiting.put(circuit, new Due(Collections.min(List.of(doubled, LONGEST)), Duration.ZERO));
            } else {
                waiting.put(circuit, new Due(before.after, waited));
            }
        }
        return due;
    }

    /** Something has changed, so a sample that the circuit needs is due at once. */
    synchronized void reset(CircuitId circuit) {
        waiting.put(circuit, new Due(Duration.ZERO, Duration.ZERO));
    }

    synchronized void ended(CircuitId circuit) {
        running.remove(circuit);
    }
}
