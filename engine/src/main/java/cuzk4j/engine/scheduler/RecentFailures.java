package cuzk4j.engine.scheduler;

import com.google.common.collect.EvictingQueue;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** The requests of the last half hour that got no proof, unless a retry has been proved since. */
final class RecentFailures {
    /** A WindowPoSt's deadline is open for this long. */
    static final Duration KEPT = Duration.ofMinutes(30);

    private static final int MOST_IN_GROUP = 256;

    /** Each has its own bound, so that no flood of one sort pushes out a failed PoSt. */
    private record Group(ProofKind kind, Outcome outcome) {}

    /** A request, and when it ended. */
    record Entry(Target target, JobResult result, long at) {
        /** All that is known of a refused upload is its id, so its retry must also have come after it. */
        boolean isRetriedBy(Entry later) {
            if (!target.equals(Target.UNKNOWN)) {
                return target.overlaps(later.target);
            }
            return result.subject().requestId().equals(later.result.subject().requestId())
                    && later.at - later.result.timings().total().toNanos() >= at;
        }
    }

    private final Context context;
    private final Map<Group, Queue<Entry>> groups = new HashMap<>();

    RecentFailures(Context context) {
        this.context = context;
    }

    void record(Target target, JobResult result) {
        Entry latest = new Entry(target, result, context.now);
        boolean proved = result.outcome() == Outcome.COMPLETED;
        for (Outcome outcome : proved ? List.of(Outcome.values()) : List.of(result.outcome())) {
            group(result.kind(), outcome).removeIf(old -> context.elapsed(KEPT, old.at) || old.isRetriedBy(latest));
        }
        if (!proved) {
            group(result.kind(), result.outcome()).add(latest);
        }
    }

    /** Newest first. The attempts at one target count once. */
    List<Entry> of(ProofKind kind, Outcome outcome) {
        return List.copyOf(group(kind, outcome)).reversed().stream()
                .takeWhile(entry -> !context.elapsed(KEPT, entry.at))
                .toList();
    }

    private Queue<Entry> group(ProofKind kind, Outcome outcome) {
        return groups.computeIfAbsent(new Group(kind, outcome), _ -> EvictingQueue.create(MOST_IN_GROUP));
    }
}
