package cuzk4j.server.monitor;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Something that the operator on call should know, in the order of the page: what, why, and what to do. The limits are
 * those of the alert rules.
 *
 * @param critical whether it can cost a PoSt, or stops a whole kind of work
 */
record Problem(boolean critical, String title, String reason, String remedy) {
    private static final Duration LATE_WINNING_POST = Duration.ofSeconds(5);
    private static final Duration LATE_WINDOW_POST = Duration.ofMinutes(5);
    private static final Duration LATE_SEALING = Duration.ofMinutes(20);
    private static final Duration FAILURE_SHOWN = Duration.ofMinutes(30);

    /** The engine's problems and {@code others}, critical ones first. */
    static List<Problem> of(Snapshot now, List<Problem> others) {
        List<Problem> found = new ArrayList<>();
        if (Condition.of(now.health()) == Condition.UNAVAILABLE) {
            found.add(new Problem(
                    true,
                    "Nothing can be served",
                    "No circuit has both usable parameters and a card that is ready.",
                    "Run cuzk4j doctor."));
        }
        now.cards().forEach(card -> ofCard(card, found));
        now.unavailable()
                .forEach((circuit, reason) -> found.add(new Problem(
                        true,
                        circuit + " cannot be served",
                        reason,
                        "Run cuzk4j doctor, or leave this kind out of gpus.kinds.")));
        for (ProofKind kind : ProofKind.values()) {
            late(now, kind, found);
            failed(now, kind, found);
        }
        now.passedOver()
                .forEach((circuit, reason) -> found.add(new Problem(
                        false,
                        "The prepared key of " + circuit + " is passed over",
                        reason,
                        "Proofs are right, but slower. Remove the file, and run cuzk4j prepare " + circuit + ".")));
        if (now.pause().holdsSealing()) {
            found.add(new Problem(false, "Sealing is paused", "It waits, and PoSt goes on.", "Run cuzk4j resume."));
        }
        found.addAll(others);
        found.sort(Comparator.comparing(problem -> !problem.critical()));
        return found;
    }

    private static void ofCard(Snapshot.CardStatus card, List<Problem> found) {
        if (card.state() == Snapshot.CardState.OUT) {
            found.add(new Problem(
                    true,
                    "Card " + card.index() + " is out of service",
                    Objects.toString(card.problem(), ""),
                    "Once it is mended, run cuzk4j enable " + card.index() + "."));
        }
        String shortage = card.shortage();
        if (shortage != null) {
            found.add(new Problem(
                    false,
                    "Work is waiting for memory on card " + card.index(),
                    shortage,
                    "It goes on when the memory returns. nvidia-smi shows who holds it."));
        }
    }

    private static void late(Snapshot now, ProofKind kind, List<Problem> found) {
        KindPolicy policy = KindPolicy.of(kind);
        Duration limit = policy.urgent() ? LATE_WINNING_POST : policy.deadline() ? LATE_WINDOW_POST : LATE_SEALING;
        now.jobs().stream()
                .filter(job -> job.kind() == kind && job.age().compareTo(limit) > 0)
                .max(Comparator.comparing(Snapshot.JobStatus::age))
                .ifPresent(job -> found.add(new Problem(
                        policy.deadline(),
                        "A " + kind.cuzkName() + " job is late",
                        "Job %s has been unfinished for over %s."
                                .formatted(
                                        job.jobId(),
                                        policy.urgent() ? limit.toSeconds() + " s" : limit.toMinutes() + " min"),
                        "")));
    }

    /** Only the latest of a kind; the table of jobs has the rest. */
    private static void failed(Snapshot now, ProofKind kind, List<Problem> found) {
        now.failures().stream()
                .filter(ended -> ended.result().kind() == kind && ended.ago().compareTo(FAILURE_SHOWN) < 0)
                .findFirst()
                .ifPresent(ended -> {
                    Failure failure = Objects.requireNonNull(ended.result().failure());
                    found.add(new Problem(
                            KindPolicy.of(kind).deadline(),
                            "A %s job failed in the last %d min".formatted(kind.cuzkName(), FAILURE_SHOWN.toMinutes()),
                            failure.message() + "\nJob: " + ended.result().jobId(),
                            ""));
                });
    }
}
