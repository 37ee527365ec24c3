package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Snapshot.PartitionState;
import cuzk4j.engine.model.Snapshot.Wait;
import cuzk4j.groth16.backend.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Describes the unfinished jobs: how far each is, what it waits for, and when it should end. */
record JobReport(Context context, Circuits circuits, List<ScheduledCard> cards, Statistics statistics) {
    /** Takes the jobs in the order in which they are served. */
    List<Snapshot.JobStatus> describe(List<Job> jobs) {
        // The card time that each lane has to give first. It is NaN behind a job whose pace is not known.
        Map<Lane, Double> ahead = new EnumMap<>(Lane.class);
        List<Snapshot.JobStatus> described = new ArrayList<>();
        for (Job job : jobs) {
            Wait wait = waitingFor(job);
            double nanos = wait == Wait.NOTHING || wait == Wait.TURN || wait == Wait.PARAMETERS
                    ? ahead.merge(job.policy.lane(), nanosLeft(job), Double::sum)
                    : Double.NaN;
            described.add(new Snapshot.JobStatus(
                    job.id,
                    job.name,
                    job.submission.subject(),
                    job.kind,
                    job.rank.priority(),
                    described.size() + 1,
                    job.circuit == null ? null : job.circuit.id,
                    job.started(),
                    wait,
                    job.progress(),
                    context.since(job.arrivedAt),
                    Double.isNaN(nanos) || wait == Wait.PARAMETERS ? null : Duration.ofNanos((long) nanos),
                    partitions(job)));
        }
        return List.copyOf(described);
    }

    private double nanosLeft(Job job) {
        double progress = job.progress();
        double whole = statistics.of(job.kind).cardNanos;
        if (whole == 0) {
            whole = job.partitions.stream()
                            .mapToLong(partition -> partition.cardNanos)
                            .sum()
                    / progress;
        }
        long serving = cards.stream().filter(card -> card.serves(job.kind)).count();
        return whole * (1 - progress) / Math.max(1, serving);
    }

    private Wait waitingFor(Job job) {
        CircuitState circuit = job.circuit;
        if (context.holds(job)) {
            return context.paused(job) ? Wait.PAUSE : Wait.CIRCUIT;
        }
        if (job.partitions.stream().anyMatch(partition -> partition.awaitsDiagnosis)) {
            return Wait.DIAGNOSIS;
        }
        if (circuit != null && job.width() > 0 && cards.stream().allMatch(card -> circuit.readyKey(card) == null)) {
            return cards.stream().anyMatch(card -> circuits.shortage(card) != null && card.serves(job.kind))
                    ? Wait.CARD_MEMORY
                    : Wait.PARAMETERS;
        }
        boolean working = job.phase == Job.Phase.DECODING
                || job.partitions.stream()
                        .map(JobReport::state)
                        .anyMatch(state -> state == PartitionState.WITNESS
                                || state == PartitionState.CARD
                                || state == PartitionState.VERIFYING);
        return working ? Wait.NOTHING : Wait.TURN;
    }

    static List<Snapshot.PartitionStatus> partitions(Job job) {
        return job.partitions.stream()
                .map(partition -> new Snapshot.PartitionStatus(
                        partition.index, state(partition), partition.witnessNanos, partition.cardNanos))
                .toList();
    }

    private static PartitionState state(Partition partition) {
        if (partition.proof != null) {
            return PartitionState.DONE;
        }
        if (partition.computed() || partition.awaitsDiagnosis) {
            return PartitionState.VERIFYING;
        }
        if (partition.passes.values().stream().anyMatch(pass -> !pass.done)) {
            return PartitionState.CARD;
        }
        if (partition.buffer == null) {
            return PartitionState.PENDING;
        }
        return partition.hasWitness() ? PartitionState.WAITING : PartitionState.WITNESS;
    }
}
