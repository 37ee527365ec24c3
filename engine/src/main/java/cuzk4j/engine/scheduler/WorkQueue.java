package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Rank;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The unfinished jobs and preloads in the order of their ranks, and the one way in which each of them ends. */
final class WorkQueue {
    /** The failures that say something about a circuit, and not only about one request. */
    private static final Set<Failure.Cause> OUTAGES =
            EnumSet.of(Failure.Cause.PARAMETERS, Failure.Cause.CARD, Failure.Cause.MEMORY, Failure.Cause.INTERNAL);

    private final Context context;
    private final History history;
    private final TreeMap<Rank, QueueEntry> byRank = new TreeMap<>();
    private final Map<Long, Job> jobsById = new HashMap<>();
    private final List<BiConsumer<Job, JobResult>> observers = new ArrayList<>();

    WorkQueue(Context context, History history) {
        this.context = context;
        this.history = history;
    }

    void whenJobEnds(BiConsumer<Job, JobResult> observer) {
        observers.add(observer);
    }

    void add(QueueEntry entry) {
        byRank.put(entry.rank, entry);
        if (entry instanceof Job job) {
            jobsById.put(job.id, job);
        }
    }

    /** Lifts a job to a higher priority; it keeps its time of arrival. */
    void raise(Job job, Priority priority) {
        Rank raised = new Rank(priority, job.rank.arrival(), 0);
        if (raised.before(job.rank)) {
            byRank.remove(job.rank);
            job.rank = raised;
            byRank.put(raised, job);
        }
    }

    int size() {
        return byRank.size();
    }

    /** A copy, so that its members may end while it is read. */
    List<QueueEntry> entries() {
        return List.copyOf(byRank.values());
    }

    /** A copy, in order. */
    List<Job> jobs() {
        return jobsAmong(byRank).toList();
    }

    Stream<Job> jobsBehind(Job job) {
        return jobsAmong(byRank.tailMap(job.rank, false));
    }

    int position(Job job) {
        return (int) jobsAmong(byRank.headMap(job.rank)).count();
    }

    Optional<Job> job(long id) {
        return Optional.ofNullable(jobsById.get(id));
    }

    /** A copy, in order. */
    List<QueueEntry> entriesFor(CircuitState circuit) {
        return byRank.values().stream()
                .filter(entry -> entry.circuit == circuit)
                .toList();
    }

    /** The rank of the circuit's first entry that no pause holds, or {@link Rank#LAST} if it has none. */
    Rank rankOf(CircuitState circuit) {
        for (QueueEntry entry : byRank.values()) {
            if (entry.circuit == circuit && !context.holds(entry)) {
                return entry.rank;
            }
        }
        return Rank.LAST;
    }

    boolean hasWorkFor(CircuitState circuit) {
        return rankOf(circuit).before(Rank.LAST);
    }

    boolean preloading(CircuitState circuit) {
        return byRank.values().stream().anyMatch(entry -> entry instanceof Preload && entry.circuit == circuit);
    }

    boolean hasBulkWork() {
        return byRank.values().stream().anyMatch(entry -> !entry.policy.urgent() && !context.holds(entry));
    }

    void complete(Job job) {
        CircuitState circuit = requireNonNull(job.circuit);
        circuit.outage = null;
        circuit.stop = null;
        end(job, null);
    }

    void fail(QueueEntry entry, Failure failure) {
        if (entry.circuit != null && OUTAGES.contains(failure.cause())) {
            entry.circuit.outage = new CircuitState.Outage(failure, entry instanceof Preload);
        }
        switch (entry) {
            case Job job -> end(job, failure);
            case Preload preload -> {
                remove(preload);
                if (preload.asked) {
                    context.emit(new Command.RequestFailed(preload.id, failure));
                }
            }
        }
    }

    void remove(QueueEntry entry) {
        if (byRank.remove(entry.rank) == null) {
            throw new IllegalStateException("job " + entry.id + " has ended already");
        }
        jobsById.remove(entry.id);
        entry.ended = true;
    }

    private void end(Job job, @Nullable Failure failure) {
        remove(job);
        JobResult result = job.result(failure, context.now);
        history.ended(job, result);
        job.partitions.forEach(Partition::reset);
        context.emit(new Command.JobEnded(job.id, result));
        observers.forEach(observer -> observer.accept(job, result));
    }

    private static Stream<Job> jobsAmong(Map<Rank, QueueEntry> entries) {
        return entries.values().stream().filter(Job.class::isInstance).map(Job.class::cast);
    }
}
