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
    Health health() {
        Optional<Problem> blocking = readings.problems().stream()
                .filter(problem -> problem.severity() == Problem.Severity.BLOCKING)
                .findFirst();
        return switch (phase) {
            case STARTING -> closed(State.STARTING, "the daemon is starting");
            case DRAINING -> closed(State.DRAINING, "the daemon is stopping");
            case STOPPED -> closed(State.STOPPED, "the daemon is stopping");
            case SERVING ->
                context.pause == Pause.DRAINING
                        ? closed(State.DRAINING, "the daemon is being drained")
                        : blocking.isPresent()
                                ? closed(State.UNAVAILABLE, blocking.get().reason())
                                : open();
        };
    }

    private Health closed(State state, String reason) {
        return new Health(
                state,
                reason,
                CircuitId.all().stream()
                        .map(id -> new Capability(id, configured(id), state, reason))
                        .toList());
    }

    private Health open() {
        List<Capability> all = CircuitId.all().stream().map(this::capability).toList();
        if (all.stream().noneMatch(each -> each.state().proves())) {
            return new Health(State.UNAVAILABLE, "no circuit can be served", all);
        }
        return new Health(context.pause.holdsSealing() ? State.PAUSED : State.SERVING, "", all);
    }

    private Capability capability(CircuitId id) {
        String obstacle = obstacle(id);
        if (obstacle != null) {
            return new Capability(id, configured(id), State.UNAVAILABLE, obstacle);
        }
        return context.pause.holdsSealing() && !KindPolicy.of(id.kind()).deadline()
                ? new Capability(id, true, State.PAUSED, "sealing is paused")
                : new Capability(id, true, State.SERVING, "");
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
        return cards.stream().anyMatch(card -> card.tested && card.serves(kind))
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
