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
    private static final Set<Failure.Cause> CIRCUIT_FAULTS = EnumSet.of(
            Failure.Cause.PARAMETERS,
            Failure.Cause.CARD,
            Failure.Cause.MEMORY,
            Failure.Cause.HOST,
            Failure.Cause.INTERNAL);

    private final Context context;
    private final Statistics statistics;
    private final TreeMap<Rank, QueueEntry> byRank = new TreeMap<>();
    private final Map<Long, Job> jobsById = new HashMap<>();
    private final List<BiConsumer<Job, JobResult>> observers = new ArrayList<>();

    WorkQueue(Context context, Statistics statistics) {
        this.context = context;
        this.statistics = statistics;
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
        List<Job> jobs = new ArrayList<>(jobsById.size());
        for (QueueEntry entry : byRank.values()) {
            if (entry instanceof Job job) {
                jobs.add(job);
            }
        }
        return jobs;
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

    /** The same, of those that use this generation of its keys. */
    List<QueueEntry> entriesFor(CircuitState circuit, int generation) {
        return entriesFor(circuit).stream()
                .filter(entry -> entry.generation() == generation)
                .toList();
    }

    /** The rank of the circuit's first entry that is not held, or {@link Rank#LAST} if it has none. */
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
        if (job.trial) {
            circuit.succession = CircuitState.Succession.PROVED;
        } else if (!circuit.hasFault(CircuitFault.Kind.SUCCESSOR_FAILED)) {
            circuit.fault = null;
        }
        end(job, null);
    }

    /** For parameters that cannot be opened. Sealing waits if that should pass, since Curio would spend its attempts at once. */
    void failOrHold(QueueEntry entry, Failure failure) {
        CircuitState circuit = requireNonNull(entry.circuit);
        if (failure.isTransient() && entry instanceof Job job && job.counted() && !job.policy.deadline()) {
            if (circuit.heldAt == Job.NEVER) {
                context.warn("the jobs of %s wait: %s".formatted(circuit.id, failure.message()));
            }
            circuit.heldAt = context.now;
            circuit.compiled = false;
        } else {
            fail(entry, failure);
        }
    }

    void fail(QueueEntry entry, Failure failure) {
        entry.failed = true;
        if (entry.circuit != null && CIRCUIT_FAULTS.contains(failure.cause())) {
            recordFault(entry.circuit, entry, failure);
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

    /** A stop runs its time, and a failed trial hides no graver fault. */
    private void recordFault(CircuitState circuit, QueueEntry entry, Failure failure) {
        CircuitFault.Kind kind = entry.trial
                ? CircuitFault.Kind.SUCCESSOR_FAILED
                : entry instanceof Preload ? CircuitFault.Kind.PRELOAD_FAILED : CircuitFault.Kind.JOB_FAILED;
        if (circuit.fault == null
                || circuit.fault.serving()
                || !(entry.trial || circuit.hasFault(CircuitFault.Kind.STOPPED))) {
            circuit.fault = new CircuitFault(kind, failure, context.now);
        }
    }

    private void end(Job job, @Nullable Failure failure) {
        remove(job);
        JobResult result = job.result(failure, context.now);
        statistics.ended(job, result);
        job.partitions.forEach(Partition::reset);
        context.emit(new Command.JobEnded(job.id, result));
        observers.forEach(observer -> observer.accept(job, result));
    }

    private static Stream<Job> jobsAmong(Map<Rank, QueueEntry> entries) {
        return entries.values().stream().filter(Job.class::isInstance).map(Job.class::cast);
    }
}
