package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;

/** Counts the outcomes since the start, and keeps the failures that still need attention. */
final class Statistics {
    private static final Duration DAY = Duration.ofDays(1);

    /** Running totals for one kind. */
    static final class Totals {
        long completed;
        long failed;
        long cancelled;
        long refused;
        long joined;
        long retries;

        /** The card time of a job, weighted toward the latest; zero until one has completed. */
        long cardNanos;
    }

    final RecentFailures failures;

    private final Context context;
    private final Map<ProofKind, Totals> totals = new EnumMap<>(ProofKind.class);

    /** When each of the last day's sealing jobs completed. */
    private final Deque<Long> sealed = new ArrayDeque<>();

    Statistics(Context context) {
        this.context = context;
        failures = new RecentFailures(context);
    }

    Totals of(ProofKind kind) {
        return totals.computeIfAbsent(kind, _ -> new Totals());
    }

    void ended(Job job, JobResult result) {
        if (!job.counted()) {
            return;
        }
        Totals kind = count(job.submission.target(), result);
        if (result.outcome() == Outcome.COMPLETED) {
            long nanos = result.timings().card().toNanos();
            kind.cardNanos = kind.cardNanos == 0 ? nanos : (kind.cardNanos + nanos) / 2;
            if (!job.policy.deadline()) {
                sealed.addLast(context.now);
                while (context.elapsed(DAY, sealed.getFirst())) {
                    sealed.removeFirst();
                }
            }
        }
    }

    /** A request that never entered the queue. */
    void notAccepted(Target target, JobResult result) {
        count(target, result);
        context.emit(new Command.Refused(result));
    }

    Snapshot.Sealed sealed() {
        long count = sealed.stream().filter(at -> !context.elapsed(DAY, at)).count();
        return new Snapshot.Sealed(count, context.elapsed(DAY, 0) ? DAY : context.since(0));
    }

    private Totals count(Target target, JobResult result) {
        Totals kind = of(result.kind());
        switch (result.outcome()) {
            case COMPLETED -> kind.completed++;
            case FAILED -> kind.failed++;
            case CANCELLED -> kind.cancelled++;
            case REFUSED -> kind.refused++;
            case INTERRUPTED -> throw new IllegalArgumentException("only the history has interrupted jobs");
        }
        failures.record(target, result);
        return kind;
    }
}
