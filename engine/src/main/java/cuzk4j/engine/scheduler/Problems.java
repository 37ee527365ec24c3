package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Problem.Severity;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists what is wrong with the daemon, its cards and its circuits, in the operator's words. */
final class Problems {
    private final List<Problem> found;

    private Problems(List<Problem> outside) {
        found = new ArrayList<>(outside);
    }

    static List<Problem> of(
            Readings readings,
            Health health,
            Pause pause,
            List<Snapshot.CardStatus> cards,
            Map<CircuitId, CircuitFault> faults) {
        Problems problems = new Problems(readings.problems());
        problems.ofHealth(health, pause);
        problems.ofCards(cards);
        problems.ofCircuits(faults, readings);
        return problems.found;
    }

    private void ofHealth(Health health, Pause pause) {
        if (health.state() == Health.State.UNAVAILABLE
                && found.stream().noneMatch(problem -> problem.severity() == Severity.BLOCKING)) {
            add(
                    Severity.BLOCKING,
                    "Nothing can be served",
                    "No circuit has both usable parameters and a card that is ready.",
                    "See to the other problems, or run on the daemon's host: cuzk4j doctor");
        }
        if (pause == Pause.DRAINING) {
            add(
                    Severity.WARNING,
                    "The daemon is being drained",
                    "It finishes the jobs that it has. New sealing waits, and balancers are told to send nothing.",
                    "Restart it, or run: cuzk4j resume");
        } else if (pause.holdsSealing()) {
            add(
                    Severity.WARNING,
                    "Sealing is paused",
                    "It waits%s, and PoSt goes on. If a caller has no place left for a PoSt, a sealing attempt gives way."
                            .formatted(pause == Pause.RELEASED ? " with the cards' memory given back" : ""),
                    "To go on, run: cuzk4j resume");
        }
    }

    private void ofCards(List<Snapshot.CardStatus> cards) {
        for (Snapshot.CardStatus card : cards) {
            if (card.state() == Snapshot.CardState.OUT) {
                add(
                        Severity.CRITICAL,
                        "Card " + card.id().label() + " is out of service",
                        Objects.toString(card.problem(), ""),
                        Objects.requireNonNullElse(
                                card.remedy(),
                                "See dmesg for the driver's errors. Once nvidia-smi shows it well, run: cuzk4j enable "
                                        + card.id().name()));
            }
            String shortage = card.shortage();
            if (shortage != null) {
                add(
                        isNeededToStart(card, cards) ? Severity.CRITICAL : Severity.WARNING,
                        "Work is waiting for memory on " + card.id(),
                        shortage,
                        "It goes on when the memory returns. nvidia-smi shows who holds it.");
            }
        }
    }

    private void ofCircuits(Map<CircuitId, CircuitFault> faults, Readings readings) {
        faults.forEach((circuit, fault) -> found.add(problem(circuit, fault, readings.files())));
        readings.passedOver()
                .forEach((circuit, reason) -> found.add(new Problem(
                        Severity.WARNING,
                        "The prepared key of " + circuit + " is passed over",
                        reason,
                        "Proofs are right, but slower. Remove that file, and run: cuzk4j prepare " + circuit,
                        circuit)));
    }

    private static Problem problem(CircuitId circuit, CircuitFault fault, Availability files) {
        Failure failure = fault.failure();
        if (fault.kind() == CircuitFault.Kind.SUCCESSOR_FAILED && failure.cause() == Failure.Cause.MEMORY) {
            return new Problem(
                    Severity.WARNING,
                    "There is no room to test the new key of " + circuit + " beside the old one",
                    failure.message(),
                    "The old key goes on. To take the new one untested, restart the daemon or run: cuzk4j evict "
                            + circuit,
                    circuit);
        }
        return new Problem(
                Severity.CRITICAL,
                circuit + (fault.serving() ? " is served only until its key is unloaded" : " cannot be served"),
                failure.message(),
                files.remedies().getOrDefault(circuit, remedy(circuit, failure.cause())),
                circuit);
    }

    private static String remedy(CircuitId circuit, Failure.Cause cause) {
        return cause == Failure.Cause.PARAMETERS
                ? "To find the file that is at fault, run on the daemon's host: cuzk4j doctor --size %s --kinds %s --digests"
                        .formatted(circuit.size().id(), circuit.kind().id())
                : "The daemon tries again by itself. To try at once, run: cuzk4j reload";
    }

    /** Whether it is not yet tested, and has a kind that no working card has. */
    private static boolean isNeededToStart(Snapshot.CardStatus card, List<Snapshot.CardStatus> cards) {
        Set<ProofKind> served = cards.stream()
                .filter(other ->
                        other.state() != Snapshot.CardState.STARTING && other.state() != Snapshot.CardState.OUT)
                .flatMap(other -> other.kinds().stream())
                .collect(Collectors.toSet());
        return !served.containsAll(card.kinds());
    }

    private void add(Severity severity, String title, String reason, String remedy) {
        found.add(new Problem(severity, title, reason, remedy));
    }
}
