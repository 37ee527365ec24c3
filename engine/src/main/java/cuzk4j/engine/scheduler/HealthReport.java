package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.Health.Capability;
import cuzk4j.engine.model.Health.State;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what can be proved now.
 *
 * @param unavailable the circuits that have a fault, each with the reason
 */
record HealthReport(
        Context context,
        Circuits circuits,
        List<ScheduledCard> cards,
        Snapshot.Phase phase,
        Readings readings,
        Map<CircuitId, String> unavailable) {
    private record Overall(State state, String reason) {}

    Health health() {
        Overall daemon = daemon();
        List<Capability> all =
                CircuitId.all().stream().map(id -> capability(id, daemon)).toList();
        if (daemon.state.proves() && all.stream().noneMatch(each -> each.state().proves())) {
            return new Health(State.UNAVAILABLE, "no circuit can be served", all);
        }
        return new Health(daemon.state, daemon.state.proves() ? "" : daemon.reason, all);
    }

    /** What holds for all circuits. */
    private Overall daemon() {
        Optional<Problem> blocking = readings.problems().stream()
                .filter(problem -> problem.severity() == Problem.Severity.BLOCKING)
                .findFirst();
        if (phase == Snapshot.Phase.STARTING) {
            return new Overall(State.STARTING, "the daemon is starting");
        } else if (phase != Snapshot.Phase.SERVING) {
            return new Overall(
                    phase == Snapshot.Phase.STOPPED ? State.STOPPED : State.DRAINING, "the daemon is stopping");
        } else if (blocking.isPresent()) {
            return new Overall(State.UNAVAILABLE, blocking.get().reason());
        } else if (context.pause == Pause.DRAINING) {
            return new Overall(State.DRAINING, "an operator has drained the daemon");
        }
        return context.pause.holdsSealing()
                ? new Overall(State.PAUSED, "sealing is paused")
                : new Overall(State.SERVING, "");
    }

    /** A circuit's own obstacle comes first, so that a balancer can tell a daemon that would hold a job from one that would fail it. */
    private Capability capability(CircuitId id, Overall daemon) {
        String obstacle = obstacle(id);
        if (obstacle != null) {
            return new Capability(id, configured(id), State.UNAVAILABLE, obstacle);
        }
        return daemon.state == State.PAUSED && KindPolicy.of(id.kind()).deadline()
                ? new Capability(id, true, State.SERVING, "")
                : new Capability(id, true, daemon.state, daemon.reason);
    }

    private @Nullable String obstacle(CircuitId id) {
        ProofKind kind = id.kind();
        if (!hasCardFor(kind)) {
            return "no card is configured to serve " + kind.displayName();
        } else if (unavailable.containsKey(id)) {
            return unavailable.get(id);
        } else if (!hasSize(id)) {
            return "there are no parameter files for sectors of " + id.size().displayName();
        }
        return cards.stream().anyMatch(card -> card.serves(kind) && (card.tested || phase == Snapshot.Phase.STARTING))
                ? null
                : "no card is ready for " + kind.displayName();
    }

    private boolean configured(CircuitId id) {
        return hasCardFor(id.kind()) && hasSize(id);
    }

    private boolean hasCardFor(ProofKind kind) {
        return cards.stream().anyMatch(card -> card.kinds.contains(kind));
    }

    /** A seed gives the parameters of any size. An engine that does not watch its files assumes that it has them. */
    private boolean hasSize(CircuitId id) {
        return readings.seeded()
                || readings.files().watched().isEmpty()
                || readings.files().watched().contains(id)
                || circuits.all().stream().anyMatch(circuit -> circuit.id.equals(id) && circuit.onCard());
    }
}
