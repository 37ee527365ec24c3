package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Problem.Severity;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The problems of jobs that are late, or got no proof. The time limits are those of the alert rules. */
record JobProblems(Context context, Readings readings) {
    private static final Duration LATE_WINNING_POST = Duration.ofSeconds(5);
    private static final Duration LATE_WINDOW_POST = Duration.ofMinutes(5);
    private static final Duration LATE_SEALING = Duration.ofMinutes(20);

    List<Problem> of(List<Snapshot.JobStatus> unfinished, RecentFailures failures) {
        List<Problem> found = new ArrayList<>();
        for (ProofKind kind : ProofKind.values()) {
            late(kind, unfinished).ifPresent(found::add);
            found.addAll(ended(failures.of(kind, Outcome.FAILED), "failed"));
            found.addAll(ended(failures.of(kind, Outcome.REFUSED), "was refused"));
            if (KindPolicy.of(kind).deadline()) {
                found.addAll(ended(failures.of(kind, Outcome.CANCELLED), "was cancelled"));
            }
        }
        return found;
    }

    private Optional<Problem> late(ProofKind kind, List<Snapshot.JobStatus> unfinished) {
        KindPolicy policy = KindPolicy.of(kind);
        Duration limit = policy.urgent() ? LATE_WINNING_POST : policy.deadline() ? LATE_WINDOW_POST : LATE_SEALING;
        String span = policy.urgent() ? limit.toSeconds() + " s" : limit.toMinutes() + " min";
        return unfinished.stream()
                .filter(job -> job.kind() == kind && job.age().compareTo(limit) > 0)
                .max(Comparator.comparing(Snapshot.JobStatus::age))
                .map(job -> new Problem(
                        severity(kind),
                        "A " + kind.cuzkName() + " job is late",
                        "Job %s has been unfinished for over %s.".formatted(job.jobId(), span),
                        remedy(job.waitingFor()),
                        null,
                        readings.instant(context.now).minus(job.age()).plus(limit),
                        job.subject().miner(),
                        List.of()));
    }

    /** Each failed PoSt is a problem of its own. Otherwise a miner's latest job stands for its others. */
    private List<Problem> ended(List<RecentFailures.Entry> newestFirst, String verb) {
        Set<Long> miners = new HashSet<>();
        List<Problem> found = new ArrayList<>();
        for (RecentFailures.Entry entry : newestFirst) {
            JobResult result = entry.result();
            Failure failure = Objects.requireNonNull(result.failure());
            boolean own = result.outcome() == Outcome.FAILED
                    && KindPolicy.of(result.kind()).deadline();
            if (own || miners.add(result.subject().miner())) {
                found.add(new Problem(
                        severity(result.kind()),
                        "A %s job %s in the last %d min"
                                .formatted(result.kind().cuzkName(), verb, RecentFailures.KEPT.toMinutes()),
                        failure.message() + "\nJob: " + result.jobId(),
                        remedy(entry, failure),
                        null,
                        readings.instant(entry.at()),
                        result.subject().miner(),
                        result.damagedSectors()));
            }
        }
        return found;
    }

    private static String remedy(Snapshot.Wait wait) {
        return switch (wait) {
            case NOTHING, PARAMETERS -> "It is being worked on. If the disk sets the pace, stop its other readers.";
            case TURN -> "The cards have more work than they can do. Send less, or add a card.";
            case PAUSE -> "It waits for the pause to end. Run: cuzk4j resume";
            case CARD_MEMORY -> "Stop the program that holds the card's memory. To find it, run: nvidia-smi";
            case CIRCUIT -> "It waits for its circuit, whose problem is listed too.";
            case DIAGNOSIS -> "Wait: its proofs were wrong, and the parameter file is being hashed.";
        };
    }

    private String remedy(RecentFailures.Entry entry, Failure failure) {
        JobResult result = entry.result();
        if (!result.damagedSectors().isEmpty()) {
            return "Restore each sector from a copy, or hide it from Curio: move its file s-t0%s-NUMBER"
                            .formatted(Long.toUnsignedString(result.subject().miner()))
                    + " out of sealed/ (after SnapDeals, update/) in every storage path. A hidden sector is skipped,"
                    + " and pays fault fees.";
        }
        return switch (failure.cause()) {
            case INPUT -> "The same request will fail again. Correct what the reason names, on the caller's side.";
            case PARAMETERS ->
                Optional.ofNullable(result.circuit())
                        .map(readings.files().remedies()::get)
                        .orElse("The parameter file is in place now, so the caller can send the job again.");
            case CARD ->
                result.outcome() == Outcome.REFUSED
                        ? "Add \"%s\" to a card in gpus.kinds and restart, or send that kind to another daemon."
                                .formatted(result.kind().id())
                        : "Look for the card's errors in nvidia-smi and dmesg.";
            case MEMORY -> "To see what fits the budget and the cards, run: cuzk4j doctor";
            case HOST -> "Raise the limit on open files (LimitNOFILE), and restart.";
            case OVERLOADED ->
                entry.target().equals(Target.UNKNOWN)
                        ? "Check the caller's network, and that it has no more calls open than it needs."
                        : "Let sealing move: end any pause or fault. For a full queue, raise"
                                + " scheduler.max_queued_jobs or memory.queue_budget.";
            case SHUTDOWN -> "The caller must send it again after the restart.";
            case CANCELLED -> "Unless an operator cancelled it, the caller's log says why it left.";
            case INTERNAL -> "Report it as a defect, with the log.";
        };
    }

    private static Severity severity(ProofKind kind) {
        return KindPolicy.of(kind).deadline() ? Severity.CRITICAL : Severity.WARNING;
    }
}
