package cuzk4j.engine.scheduler;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.ProofKind;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Ties callers to jobs. A job is identified by its content. An id is only a name for it: a job may have several, and
 * no id ever names two contents.
 */
final class Callers {
    private static final int DIGEST_DIGITS = 16;

    /** An id of an unfinished job, with the callers who wait under it. */
    private static final class Name {
        final String id;
        final Job job;
        final Set<Long> tickets = new LinkedHashSet<>();
        boolean detached;
        long lastLeftAt;

        Name(String id, Job job) {
            this.id = id;
            this.job = job;
        }
    }

    private final Context context;
    private final WorkQueue queue;
    private final Statistics statistics;
    private final KeptResults kept;
    private final PendingCalls pending;
    private final Map<String, Name> namesById = new LinkedHashMap<>();
    private final ListMultimap<String, Name> namesByDigest = ArrayListMultimap.create();
    private final Map<Long, Name> namesByTicket = new HashMap<>();

    Callers(Context context, WorkQueue queue, Statistics statistics) {
        this.context = context;
        this.queue = queue;
        this.statistics = statistics;
        this.kept = new KeptResults(context);
        this.pending = new PendingCalls(context, queue);
        queue.whenJobEnds((job, result) -> List.copyOf(namesOf(job)).forEach(name -> answer(name, result)));
    }

    /** Joins, starts or refuses; {@code closed} is why no new job of this kind may begin, if that is so. */
    Admission submit(Submission submission, @Nullable Failure closed) {
        String id = idFor(submission);
        Optional<JobResult> proof = kept.proofOf(submission.digest());
        if (proof.isPresent()) {
            JobResult result = proof.get().named(id);
            kept.keep(submission.digest(), result);
            statistics.of(submission.kind()).joined++;
            context.emit(new Command.Joined(result.serial(), id));
            return answerAtOnce(result);
        }
        long queued = countingAgainst(submission.kind());
        if (!namesById.containsKey(id)
                && submission.origin() != Submission.Origin.WARM_UP
                && queued >= bound(submission)) {
            String message = "the queue is full: %d jobs are unfinished".formatted(queued);
            return refuse(id, submission, new Failure(Cause.OVERLOADED, message));
        }
        List<Name> running = namesByDigest.get(submission.digest());
        if (!running.isEmpty()) {
            Job job = running.getFirst().job;
            queue.raise(job, submission.priority());
            statistics.of(job.kind).joined++;
            context.emit(new Command.Joined(job.id, id));
            return admit(id, job, submission, OptionalLong.empty());
        }
        if (closed != null) {
            return refuse(id, submission, closed);
        }
        Job job = new Job(context.nextId(), id, submission, context.now);
        if (job.counted()) {
            context.emit(new Command.Arrived(JobResult.interrupted(job.id, id, submission.subject(), job.kind)));
        }
        queue.add(job);
        return admit(id, job, submission, OptionalLong.of(job.id));
    }

    Optional<Admission> await(String id) {
        Name name = namesById.get(id);
        return name != null
                ? Optional.of(waitUnder(name, OptionalLong.empty()))
                : kept.resultOf(id).map(this::answerAtOnce);
    }

    boolean cancel(String id) {
        Name name = namesById.get(id);
        if (name != null) {
            cancel(name, "cancelled on request");
        }
        return name != null;
    }

    /** Cancels the chosen jobs for all their callers, and returns their ids. */
    List<String> abort(Predicate<Job> chosen) {
        List<Job> jobs =
                queue.jobs().stream().filter(Job::counted).filter(chosen).toList();
        jobs.forEach(job -> queue.fail(job, new Failure(Cause.CANCELLED, "cancelled by an operator")));
        return jobs.stream().map(job -> job.name).toList();
    }

    boolean knownAs(Job job, String id) {
        return job.name.equals(id)
                || (!id.isEmpty() && job.submission.subject().requestId().equals(id))
                || namesOf(job).stream().anyMatch(name -> name.id.equals(id));
    }

    void left(long ticket) {
        Name name = namesByTicket.remove(ticket);
        if (name != null) {
            pending.closed(ticket);
            name.tickets.remove(ticket);
            name.lastLeftAt = context.now;
        }
    }

    /** Cancels what nobody has come back for, drops old results, and keeps places free for PoSt. */
    void tick() {
        pending.tick();
        for (Name name : List.copyOf(namesById.values())) {
            if (!name.detached
                    && name.tickets.isEmpty()
                    && context.elapsed(context.config.get(Setting.CANCEL_GRACE), name.lastLeftAt)) {
                cancel(name, "cancelled: its last caller left and did not come back");
            }
        }
        kept.expire();
    }

    private String idFor(Submission submission) {
        String digest = submission.digest();
        String suffix = digest.substring(0, DIGEST_DIGITS);
        String requestId = submission.subject().requestId();
        String wanted = requestId.isEmpty() ? "job-" + suffix : requestId;
        String id = wanted;
        for (int tries = 1; !contentOf(id).orElse(digest).equals(digest); tries++) {
            String tail = "~" + suffix + (tries == 1 ? "" : "~" + tries);
            id = head(wanted, Ticket.MAX_ID_BYTES - tail.length()) + tail;
        }
        return id;
    }

    /** As many whole characters as fit these bytes of UTF-8. */
    private static String head(String text, int bytes) {
        CharBuffer characters = CharBuffer.wrap(text);
        StandardCharsets.UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(bytes), true);
        return text.substring(0, characters.position());
    }

    private Optional<String> contentOf(String id) {
        Name name = namesById.get(id);
        return name != null ? Optional.of(name.job.submission.digest()) : kept.digestOf(id);
    }

    /** All jobs count against sealing, but a PoSt can be refused only for others of its kind. */
    private long countingAgainst(ProofKind kind) {
        boolean post = KindPolicy.of(kind).deadline();
        return namesById.values().stream()
                .filter(name -> name.job.counted() && (!post || name.job.kind == kind))
                .count();
    }

    private long bound(Submission submission) {
        return (KindPolicy.of(submission.kind()).deadline() ? 2L : 1L) * context.config.get(Setting.MAX_QUEUED_JOBS);
    }

    private Admission admit(String id, Job job, Submission submission, OptionalLong newJob) {
        Name name = namesById.get(id);
        if (name == null) {
            name = new Name(id, job);
            namesById.put(id, name);
            namesOf(job).add(name);
        }
        name.detached |= submission.origin() != Submission.Origin.WAITING;
        Admission admission = waitUnder(name, newJob);
        if (!submission.connection().equals(Submission.NO_CONNECTION)) {
            pending.opened(submission.connection(), admission.ticket(), job);
        }
        return admission;
    }

    private Admission waitUnder(Name name, OptionalLong newJob) {
        long ticket = context.nextId();
        name.tickets.add(ticket);
        namesByTicket.put(ticket, name);
        return new Admission(ticket, name.id, queue.position(name.job), newJob, Optional.empty());
    }

    private Admission refuse(String id, Submission submission, Failure failure) {
        JobResult result =
                JobResult.notAccepted(context.nextId(), id, submission.subject(), submission.kind(), failure);
        if (submission.origin() != Submission.Origin.WARM_UP) {
            statistics.notAccepted(submission.target(), result);
        }
        kept.keep(submission.digest(), result);
        return answerAtOnce(result);
    }

    private Admission answerAtOnce(JobResult result) {
        return new Admission(context.nextId(), result.jobId(), 0, OptionalLong.empty(), Optional.of(result));
    }

    private void cancel(Name name, String message) {
        Failure failure = new Failure(Cause.CANCELLED, message);
        if (namesOf(name.job).size() == 1) {
            queue.fail(name.job, failure);
        } else {
            answer(name, name.job.result(failure, context.now));
        }
    }

    private void answer(Name name, JobResult result) {
        JobResult named = result.named(name.id);
        for (long ticket : name.tickets) {
            namesByTicket.remove(ticket);
            pending.closed(ticket);
            context.emit(new Command.Answer(ticket, named));
        }
        namesById.remove(name.id);
        namesOf(name.job).remove(name);
        if (name.job.counted()) {
            kept.keep(name.job.submission.digest(), named);
        }
    }

    private List<Name> namesOf(Job job) {
        return namesByDigest.get(job.submission.digest());
    }
}
