package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Rank;
import cuzk4j.engine.model.Span;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One request's content on its way to a proof, however many callers wait for it. */
final class Job extends QueueEntry {
    static final long NEVER = -1;

    private static final double SHARED_SUMS_WEIGHT = 0.125;

    enum Phase {
        QUEUED,
        DECODING,
        CHECKED
    }

    final String name;
    final Submission submission;

    /** Empty until the request is decoded. */
    final List<Partition> partitions = new ArrayList<>();

    Phase phase = Phase.QUEUED;

    /** Its charge against the queue's share of the budget. */
    long queuedBytes;

    /** When its first witness was begun. */
    long startedAt = NEVER;

    /** When its sums were first put off for a later job to join them. */
    long heldBackAt = NEVER;

    /** The backlog behind a hold is no overload, so such a job waits for a full queue instead of being refused. */
    boolean wasHeld;

    long decodeNanos;
    long loadNanos;
    long verifyNanos;
    int retries;

    Job(long id, String name, Submission submission, long now) {
        super(id, submission.kind(), new Rank(submission.priority(), id, 0), now);
        this.name = name;
        this.submission = submission;
    }

    boolean started() {
        return startedAt != NEVER;
    }

    boolean counted() {
        return submission.origin() != Submission.Origin.WARM_UP;
    }

    boolean proved() {
        return !partitions.isEmpty() && partitions.stream().allMatch(partition -> partition.proof != null);
    }

    /** Whether the cards are done with it, so that it ends within moments unless a proof is wrong. */
    boolean finishing() {
        return !partitions.isEmpty() && partitions.stream().allMatch(Partition::computed);
    }

    /** The share of its passes that are done. A sums pass that partitions share is a small part of the work. */
    double progress() {
        double sums = partitions.size() > 1 ? SHARED_SUMS_WEIGHT : 0.5;
        return Math.min(
                1,
                partitions.stream()
                        .flatMap(partition -> partition.passes.values().stream())
                        .filter(pass -> pass.done)
                        .mapToDouble(pass -> (pass.stage == Span.Stage.SUMS ? sums : 1 - sums) / partitions.size())
                        .sum());
    }

    @Override
    boolean wants(ScheduledCard card) {
        return circuit == null
                || partitions.stream().anyMatch(partition -> partition.needsCard() && partition.mayRunOn(card));
    }

    @Override
    boolean insistsOn(ScheduledCard card) {
        return partitions.stream().anyMatch(partition -> partition.needsCard() && partition.onlyCard == card);
    }

    @Override
    int width() {
        return (int) partitions.stream().filter(Partition::needsCard).count();
    }

    JobResult result(@Nullable Failure failure, long now) {
        ByteArrayOutputStream proof = new ByteArrayOutputStream();
        if (failure == null) {
            partitions.forEach(partition -> proof.writeBytes(Objects.requireNonNull(partition.proof)));
        }
        return new JobResult(
                id,
                name,
                submission.subject(),
                kind,
                circuit == null ? null : circuit.id,
                Outcome.of(failure),
                proof.toByteArray(),
                failure,
                retries,
                timings(now),
                JobReport.partitions(this));
    }

    private JobResult.Timings timings(long now) {
        return new JobResult.Timings(
                Duration.ofNanos(Math.max(0, (started() ? startedAt : now) - arrivedAt - decodeNanos)),
                Duration.ofNanos(decodeNanos),
                Duration.ofNanos(loadNanos),
                total(partition -> partition.witnessNanos),
                total(partition -> partition.cardNanos),
                Duration.ofNanos(verifyNanos),
                Duration.ofNanos(now - arrivedAt));
    }

    private Duration total(ToLongFunction<Partition> nanos) {
        return Duration.ofNanos(partitions.stream().mapToLong(nanos).sum());
    }
}
