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
    private final TreeMap<Rank, Demand> byRank = new TreeMap<>();
    private final Map<Long, Job> jobsById = new HashMap<>();
    private final List<BiConsumer<Job, JobResult>> observers = new ArrayList<>();

    WorkQueue(Context context, History history) {
        this.context = context;
        this.history = history;
    }

    void whenJobEnds(BiConsumer<Job, JobResult> observer) {
        observers.add(observer);
    }

    void add(Demand demand) {
        byRank.put(demand.rank, demand);
        if (demand instanceof Job job) {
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
    List<Demand> demands() {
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
    List<Demand> demandsFor(CircuitState circuit) {
        return byRank.values().stream()
                .filter(demand -> demand.circuit == circuit)
                .toList();
    }

    /** The rank of the circuit's first demand that no pause holds, or {@link Rank#LAST} if it has none. */
    Rank rankOf(CircuitState circuit) {
        for (Demand demand : byRank.values()) {
            if (demand.circuit == circuit && !context.holds(demand)) {
                return demand.rank;
            }
        }
        return Rank.LAST;
    }

    boolean demanded(CircuitState circuit) {
        return rankOf(circuit).before(Rank.LAST);
    }

    boolean preloading(CircuitState circuit) {
        return byRank.values().stream().anyMatch(demand -> demand instanceof Preload && demand.circuit == circuit);
    }

    boolean hasBulkWork() {
        return byRank.values().stream().anyMatch(demand -> !demand.treatment.urgent() && !context.holds(demand));
    }

    void complete(Job job) {
        CircuitState circuit = requireNonNull(job.circuit);
        circuit.outage = null;
        circuit.stop = null;
        end(job, null);
    }

    void fail(Demand demand, Failure failure) {
        if (demand.circuit != null && OUTAGES.contains(failure.cause())) {
            demand.circuit.outage = new CircuitState.Outage(failure, demand instanceof Preload);
        }
        switch (demand) {
            case Job job -> end(job, failure);
            case Preload preload -> {
                remove(preload);
                if (preload.asked) {
                    context.emit(new Command.RequestFailed(preload.id, failure));
                }
            }
        }
    }

    void remove(Demand demand) {
        if (byRank.remove(demand.rank) == null) {
            throw new IllegalStateException("job " + demand.id + " has ended already");
        }
        jobsById.remove(demand.id);
        demand.ended = true;
    }

    private void end(Job job, @Nullable Failure failure) {
        remove(job);
        JobResult result = job.result(failure, context.now);
        history.ended(job, result);
        job.partitions.forEach(Partition::reset);
        context.emit(new Command.JobEnded(job.id, result));
        observers.forEach(observer -> observer.accept(job, result));
    }

    private static Stream<Job> jobsAmong(Map<Rank, Demand> demands) {
        return demands.values().stream().filter(Job.class::isInstance).map(Job.class::cast);
    }
}
