package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Span.Stage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Chooses a job's next pass on a card. A sums pass costs nearly the same for one witness as for many, so quotients fill
 * the time until its group is whole. The card never idles for the sake of a larger group.
 */
record Batching(Context context, WorkQueue queue) {
    record Choice(Stage stage, List<Partition> members) {}

    /** A pass that reads a file costs the same for a full group as for one sector, so it is shared whatever the batch size. */
    static int sectorsPerPass(Job job, Key key, EngineConfig config) {
        if (job.policy.deadline()) {
            return 1;
        }
        return Math.max(config.get(Setting.MAX_BATCH_SIZE), key.readsFile() ? key.maxGroup / job.partitions.size() : 1);
    }

    /** Empty if none of the job's remaining witnesses is ready. */
    Optional<Choice> choose(Job job, Key key) {
        Optional<Choice> quotient = quotient(List.of(job), key);
        if (needing(Stage.SUMS, List.of(job), key).noneMatch(partition -> partition.maySumWith(key))) {
            return quotient;
        }
        List<Job> batch = batch(job, key);
        List<Partition> group = needing(Stage.SUMS, batch, key)
                .filter(partition -> partition.maySumWith(key))
                .limit(key.maxGroup)
                .toList();
        Optional<Choice> sums = Optional.of(new Choice(Stage.SUMS, group));
        boolean full = group.size() == key.maxGroup;
        boolean allReady = group.size() == needing(Stage.SUMS, batch, key).count();
        if (full || (allReady && batch.size() == sectorsPerPass(job, key, context.config))) {
            return sums;
        }
        return quotient.or(() -> allReady ? Optional.empty() : holdBack(job, batch, key))
                .or(() -> sums);
    }

    /** The job and its direct successors, so that no other circuit's job is overtaken. */
    private List<Job> batch(Job job, Key key) {
        Stream<Job> successors = queue.jobsBehind(job)
                .filter(next -> key.card.serves(next.kind) && !context.holds(next) && next.wants(key.card))
                .takeWhile(next -> next.circuit == job.circuit
                        && next.trial == job.trial
                        && next.rank.priority() == job.rank.priority());
        return Stream.concat(Stream.of(job), successors)
                .limit(sectorsPerPass(job, key, context.config))
                .toList();
    }

    /** A successor's quotient, for as long as the job may be kept waiting. */
    private Optional<Choice> holdBack(Job job, List<Job> batch, Key key) {
        long since = job.heldBackAt == Job.NEVER ? context.now : job.heldBackAt;
        if (context.elapsed(context.config.get(Setting.MAX_BATCH_WAIT), since)) {
            return Optional.empty();
        }
        job.heldBackAt = since;
        return quotient(batch, key);
    }

    private static Optional<Choice> quotient(List<Job> jobs, Key key) {
        return needing(Stage.QUOTIENT, jobs, key)
                .filter(Partition::hasWitness)
                .findFirst()
                .map(partition -> new Choice(Stage.QUOTIENT, List.of(partition)));
    }

    private static Stream<Partition> needing(Stage stage, List<Job> jobs, Key key) {
        return jobs.stream()
                .flatMap(job -> job.partitions.stream())
                .filter(partition -> partition.needs(stage) && partition.mayRunOn(key.card));
    }
}
