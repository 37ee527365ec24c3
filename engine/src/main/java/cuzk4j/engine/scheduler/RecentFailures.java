package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** The requests of the last half hour that got no proof, unless the same content has been proved since. */
final class RecentFailures {
    /** A WindowPoSt's deadline is open for this long. */
    static final Duration KEPT = Duration.ofMinutes(30);

    private static final int MOST_IN_GROUP = 256;

    /** Each has its own bound, so that no flood of one sort pushes out a failed PoSt. */
    private record Group(ProofKind kind, Outcome outcome) {}

    private record Entry(JobResult result, long at) {}

    private final Context context;
    private final Map<Group, SequencedMap<String, Entry>> byDigest = new HashMap<>();

    RecentFailures(Context context) {
        this.context = context;
    }

    void record(String digest, JobResult result) {
        if (result.outcome() == Outcome.COMPLETED) {
            byDigest.values().forEach(group -> group.remove(digest));
            return;
        }
        SequencedMap<String, Entry> group = group(result.kind(), result.outcome());
        group.putFirst(digest, new Entry(result, context.now));
        if (group.size() > MOST_IN_GROUP) {
            group.pollLastEntry();
        }
    }

    /** Newest first. The attempts at one content count once. */
    List<JobResult> of(ProofKind kind, Outcome outcome) {
        return group(kind, outcome).values().stream()
                .takeWhile(entry -> !context.elapsed(KEPT, entry.at))
                .map(Entry::result)
                .toList();
    }

    private SequencedMap<String, Entry> group(ProofKind kind, Outcome outcome) {
        return byDigest.computeIfAbsent(new Group(kind, outcome), _ -> new LinkedHashMap<>());
    }
}
