package cuzk4j.engine.runtime;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Preloaded;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Ticket;
import cuzk4j.engine.scheduler.Admission;
import cuzk4j.engine.scheduler.Command;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.engine.scheduler.Scheduler;
import cuzk4j.engine.scheduler.Submission;
import cuzk4j.engine.scheduler.Target;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Runs the scheduler under one lock, on whichever thread has an event for it. Under the lock its commands are only
 * queued for other threads, which carry them out.
 */
public final class LockedScheduler {
    private static final CompletableFuture<Void> NOT_NEEDED = CompletableFuture.completedFuture(null);

    private final Scheduler scheduler;
    private final Timeline timeline;
    private final Registry registry;
    private final Replies replies;
    private final Consumer<Command> commands;
    private boolean broken;

    public LockedScheduler(
            Scheduler scheduler, Timeline timeline, Registry registry, Replies replies, Consumer<Command> commands) {
        this.scheduler = scheduler;
        this.timeline = timeline;
        this.registry = registry;
        this.replies = replies;
        this.commands = commands;
    }

    public synchronized void post(Event event) {
        scheduler.setTime(timeline.now());
        try {
            if (event instanceof Event.Left(long ticket)) {
                replies.forget(ticket);
            }
            scheduler.handle(event);
        } catch (RuntimeException | Error e) {
            stopAfter(e);
        }
        advance();
    }

    public synchronized <T> T ask(Function<Scheduler, T> question) {
        scheduler.setTime(timeline.now());
        T answer = question.apply(scheduler);
        advance();
        return answer;
    }

    public Ticket submit(
            String requestId,
            Priority priority,
            ProofRequest request,
            Submission.Origin origin,
            Submission.Connection connection) {
        String digest = HexFormat.of().formatHex(request.contentDigest());
        Submission submission = new Submission(
                JobLabel.of(requestId, request),
                digest,
                Target.of(request, digest),
                request.kind(),
                priority,
                request.bytes(),
                origin,
                connection);
        return ask(_ -> {
            Admission admission = scheduler.submit(submission);
            if (admission.newJob().isEmpty()) {
                return ticket(admission, NOT_NEEDED);
            }
            long serial = admission.newJob().getAsLong();
            JobWork job = new JobWork(serial, admission.jobId(), request, origin == Submission.Origin.WARM_UP);
            registry.addJob(serial, job);
            return ticket(admission, job.released);
        });
    }

    public Optional<Ticket> await(String jobId) {
        return ask(_ -> scheduler.await(jobId).map(admission -> ticket(admission, NOT_NEEDED)));
    }

    /** Gives an order, and returns the answer in the notice that will bear its number. */
    public <T> CompletableFuture<T> order(ToLongFunction<Scheduler> order) {
        return ask(_ -> replies.expect(order.applyAsLong(scheduler)));
    }

    public CompletableFuture<Preloaded> preload(CircuitId circuit) {
        return order(_ -> scheduler.preload(circuit));
    }

    private Ticket ticket(Admission admission, CompletableFuture<Void> released) {
        CompletableFuture<JobResult> result = admission
                .result()
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> replies.expect(admission.ticket()));
        return new Ticket(
                admission.jobId(),
                admission.queuePosition(),
                released,
                result,
                () -> post(new Event.Left(admission.ticket())));
    }

    private void advance() {
        try {
            scheduler.advance().forEach(commands);
        } catch (RuntimeException | Error e) {
            stopAfter(e);
        }
    }

    /** The scheduler's state cannot be trusted after an exception, so the engine stops for its supervisor. */
    private void stopAfter(Throwable cause) {
        if (!broken) {
            broken = true;
            Failure failure = Failures.of(cause);
            post(new Event.Stop());
            replies.fatal(failure);
        }
    }
}
