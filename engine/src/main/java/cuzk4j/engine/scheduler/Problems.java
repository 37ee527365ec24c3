package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Problem.Severity;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists what is wrong, in the operator's words. The time limits are those of the alert rules. */
final class Problems {
    private static final Duration LATE_WINNING_POST = Duration.ofSeconds(5);
    private static final Duration LATE_WINDOW_POST = Duration.ofMinutes(5);
    private static final Duration LATE_SEALING = Duration.ofMinutes(20);

    private final List<Problem> found;

    /** Begins with what was found outside the scheduler. */
    Problems(List<Problem> outside) {
        found = new ArrayList<>(outside);
    }

    List<Problem> worstFirst() {
        return found.stream().sorted(Comparator.comparing(Problem::severity)).toList();
    }

    Problems ofHealth(Health health, Pause pause) {
        if (health.state() == Health.State.UNAVAILABLE
                && found.stream().noneMatch(problem -> problem.severity() == Severity.BLOCKING)) {
            add(
                    Severity.BLOCKING,
                    "Nothing can be served",
                    "No circuit has both usable parameters and a card that is ready.",
                    "Run cuzk4j doctor on the daemon's host.");
        }
        if (pause == Pause.DRAINING) {
            add(
                    Severity.WARNING,
                    "The daemon is being drained",
                    "It finishes the jobs that it has. New sealing waits, and balancers are told to send nothing.",
                    "Restart it, or run cuzk4j resume.");
        } else if (pause.holdsSealing()) {
            add(
                    Severity.WARNING,
                    "Sealing is paused",
                    "It waits%s, and PoSt goes on. If a caller has no place left for a PoSt, a sealing attempt gives way."
                            .formatted(pause == Pause.RELEASED ? " with the cards' memory given back" : ""),
                    "Run cuzk4j resume.");
        }
        return this;
    }

    Problems ofCards(List<Snapshot.CardStatus> cards) {
        for (Snapshot.CardStatus card : cards) {
            if (card.state() == Snapshot.CardState.OUT) {
                add(
                        Severity.CRITICAL,
                        "Card " + card.index() + " is out of service",
                        Objects.toString(card.problem(), ""),
                        "Once nvidia-smi shows it well, run cuzk4j enable " + card.index() + ".");
            }
            String shortage = card.shortage();
            if (shortage != null) {
                add(
                        isNeededToStart(card, cards) ? Severity.CRITICAL : Severity.WARNING,
                        "Work is waiting for memory on card " + card.index(),
                        shortage,
                        "It goes on when the memory returns. nvidia-smi shows who holds it.");
            }
        }
        return this;
    }

    Problems ofCircuits(Map<CircuitId, CircuitFault> faults, Map<CircuitId, String> passedOver) {
        faults.forEach((circuit, fault) -> found.add(problem(circuit, fault)));
        passedOver.forEach((circuit, reason) -> found.add(new Problem(
                Severity.WARNING,
                "The prepared key of " + circuit + " is passed over",
                reason,
                "Proofs are right, but slower. Remove that file, and run: cuzk4j prepare " + circuit,
                circuit)));
        return this;
    }

    Problems ofJobs(List<Snapshot.JobStatus> unfinished, RecentFailures failures) {
        for (ProofKind kind : ProofKind.values()) {
            late(kind, unfinished);
            // Each WindowPoSt partition has its own damaged sectors. Otherwise the latest stands for all.
            failures.of(kind, Outcome.FAILED).stream()
                    .limit(kind == ProofKind.WINDOW_POST ? Long.MAX_VALUE : 1)
                    .forEach(result -> ended(result, "failed"));
            failures.of(kind, Outcome.REFUSED).stream().limit(1).forEach(result -> ended(result, "was refused"));
            if (KindPolicy.of(kind).deadline()) {
                failures.of(kind, Outcome.CANCELLED).stream()
                        .limit(1)
                        .forEach(result -> ended(result, "was cancelled"));
            }
        }
        return this;
    }

    private static Problem problem(CircuitId circuit, CircuitFault fault) {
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
                remedy(circuit, failure.cause()),
                circuit);
    }

    private static String remedy(CircuitId circuit, Failure.Cause cause) {
        String chosen = "--size %s --kinds %s"
                .formatted(circuit.size().id(), circuit.kind().id());
        return cause == Failure.Cause.PARAMETERS
                ? "Put the right file there; no restart is needed. On the daemon's host, this says how: cuzk4j doctor "
                        + chosen + " --digests -c FILE"
                : "The daemon tries again by itself, and at once after cuzk4j reload. See docs/faults.md.";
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

    private void late(ProofKind kind, List<Snapshot.JobStatus> unfinished) {
        KindPolicy policy = KindPolicy.of(kind);
        Duration limit = policy.urgent() ? LATE_WINNING_POST : policy.deadline() ? LATE_WINDOW_POST : LATE_SEALING;
        unfinished.stream()
                .filter(job -> job.kind() == kind && job.age().compareTo(limit) > 0)
                .max(Comparator.comparing(Snapshot.JobStatus::age))
                .ifPresent(job -> add(
                        severity(kind),
                        "A " + kind.cuzkName() + " job is late",
                        "Job %s has been unfinished for over %s."
                                .formatted(
                                        job.jobId(),
                                        policy.urgent() ? limit.toSeconds() + " s" : limit.toMinutes() + " min"),
                        "cuzk4j jobs says what it waits for."));
    }

    private void ended(JobResult result, String verb) {
        add(
                severity(result.kind()),
                "A %s job %s in the last %d min"
                        .formatted(result.kind().cuzkName(), verb, RecentFailures.KEPT.toMinutes()),
                Objects.requireNonNull(result.failure()).message() + "\nJob: " + result.jobId(),
                result.damagedSectors().isEmpty()
                        ? "cuzk4j jobs lists it, and others like it."
                        : "Repair these sectors, or hide them from Curio; see docs/requests.md.");
    }

    private static Severity severity(ProofKind kind) {
        return KindPolicy.of(kind).deadline() ? Severity.CRITICAL : Severity.WARNING;
    }

    private void add(Severity severity, String title, String reason, String remedy) {
        found.add(new Problem(severity, title, reason, remedy));
    }
}
