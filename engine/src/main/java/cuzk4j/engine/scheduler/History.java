package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts since the start, and the last jobs that ended. */
final class History {
    private static final int LISTED = 256;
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

    private record Entry(JobResult result, List<Snapshot.PartitionStatus> partitions, long at) {}

    private final Context context;
    private final Map<ProofKind, Totals> totals = new EnumMap<>(ProofKind.class);
    private final Deque<Entry> recent = new ArrayDeque<>();
    private final Deque<Entry> failures = new ArrayDeque<>();

    /** When each of the last day's sealing jobs completed. */
    private final Deque<Long> sealed = new ArrayDeque<>();

    History(Context context) {
        this.context = context;
    }

    Totals of(ProofKind kind) {
        return totals.computeIfAbsent(kind, _ -> new Totals());
    }

    void ended(Job job, JobResult result) {
        if (!job.counted()) {
            return;
        }
        Entry entry = new Entry(result, JobReport.partitions(job), context.now);
        list(recent, entry);
        Totals kind = of(job.kind);
        Failure failure = result.failure();
        if (failure == null) {
            kind.completed++;
            long nanos = result.timings().card().toNanos();
            kind.cardNanos = kind.cardNanos == 0 ? nanos : (kind.cardNanos + nanos) / 2;
            if (!job.policy.deadline()) {
                sealed.addLast(context.now);
                while (context.elapsed(DAY, sealed.getFirst())) {
                    sealed.removeFirst();
                }
            }
            return;
        }
        switch (failure.cause()) {
            case CANCELLED -> kind.cancelled++;
            case OVERLOADED, SHUTDOWN -> kind.refused++;
            default -> {
                kind.failed++;
                list(failures, entry);
            }
        }
    }

    /** A request that never entered the queue. */
    void refused(Job job, JobResult result) {
        of(job.kind).refused++;
        if (job.counted()) {
            list(recent, new Entry(result, List.of(), context.now));
            context.emit(new Command.Refused(result));
        }
    }

    double sectorsPerDay() {
        long count = sealed.stream().filter(at -> !context.elapsed(DAY, at)).count();
        return count * Math.max(1, (double) DAY.toNanos() / Math.max(1, context.now));
    }

    List<Snapshot.Ended> recent() {
        return report(recent);
    }

    List<Snapshot.Ended> failures() {
        return report(failures);
    }

    private static void list(Deque<Entry> entries, Entry entry) {
        entries.addFirst(entry);
        if (entries.size() > LISTED) {
            entries.removeLast();
        }
    }

    private List<Snapshot.Ended> report(Deque<Entry> entries) {
        return entries.stream()
                .map(entry -> new Snapshot.Ended(entry.result, entry.partitions, context.since(entry.at)))
                .toList();
    }
}
