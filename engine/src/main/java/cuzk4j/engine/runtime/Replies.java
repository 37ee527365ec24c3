package cuzk4j.engine.runtime;

import cuzk4j.engine.history.JobHistory;
import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.scheduler.Command;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes the scheduler's notices on to those who wait for them. Used only under the scheduler's lock. */
public final class Replies {
    private static final Logger LOG = LoggerFactory.getLogger(Replies.class);

    public final CompletableFuture<Void> ready = new CompletableFuture<>();
    public final CompletableFuture<Void> drained = new CompletableFuture<>();

    /** Completed directly, since the one who waits for it may be a listener. */
    public final CompletableFuture<Void> stopped = new CompletableFuture<>();

    private final Listeners listeners;
    private final Registry registry;
    private final JobHistory history;

    /** By the number of a ticket or of a request. */
    private final Map<Long, CompletableFuture<?>> waiting = new HashMap<>();

    public Replies(Listeners listeners, Registry registry, JobHistory history) {
        this.history = history;
        this.listeners = listeners;
        this.registry = registry;
    }

    /** The type is that of the answer in the notice that will bear this number. */
    <T> CompletableFuture<T> expect(long number) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        waiting.put(number, answer);
        return answer;
    }

    void forget(long ticket) {
        waiting.remove(ticket);
    }

    public void accept(Command.Notice notice) {
        switch (notice) {
            case Command.Answer answer -> answer(answer.ticket(), answer.result());
            case Command.Arrived arrived -> history.record(arrived.interrupted());
            case Command.Joined joined -> history.joined(joined.job(), joined.id());
            case Command.JobEnded ended -> jobEnded(registry.removeJob(ended.job()), ended.result());
            case Command.Refused refused -> record(refused.result());
            case Command.PreloadDone done -> answer(done.request(), done.answer());
            case Command.EvictionDone done -> answer(done.request(), done.answer());
            case Command.Done done -> answer(done.request(), null);
            case Command.RequestFailed failed -> fail(waiting.remove(failed.request()), failed.failure());
            case Command.Inform inform -> LOG.info("{}", inform.message());
            case Command.Warn warn -> LOG.warn("{}", warn.message());
            case Command.Ready _ -> complete(ready, null);
            case Command.Drained _ -> {
                fail(ready, new Failure(Failure.Cause.SHUTDOWN, "the engine was stopped while it started"));
                complete(drained, null);
            }
            case Command.Fatal fatal -> fatal(fatal.failure());
            case Command.Stopped _ -> stopped.complete(null);
        }
    }

    void fatal(Failure failure) {
        LOG.error("the engine has stopped: {}", failure.message());
        fail(ready, failure);
        listeners.tell(listener -> listener.fatal(failure.message()));
    }

    private void jobEnded(JobWork job, JobResult result) {
        job.end();
        if (job.takeRequest().isPresent()) {
            complete(job.released, null);
        }
        if (!job.warmUp) {
            record(result);
            listeners.tell(listener -> listener.jobEnded(result));
        }
    }

    private void record(JobResult result) {
        history.record(result);
        log(result);
    }

    private static void log(JobResult result) {
        String job = "job %s (%s)"
                .formatted(
                        result.jobId(), result.circuit() == null ? result.kind().id() : result.circuit());
        String reason = result.failure() == null ? "" : result.failure().message();
        switch (result.outcome()) {
            case COMPLETED ->
                LOG.info("{} completed in {} ms", job, result.timings().total().toMillis());
            case FAILED, INTERRUPTED -> LOG.warn("{} failed: {}", job, reason);
            case REFUSED -> LOG.warn("{} was refused: {}", job, reason);
            case CANCELLED ->
                (KindPolicy.of(result.kind()).deadline() ? LOG.atWarn() : LOG.atInfo()).log("{} was {}", job, reason);
        }
    }

    @SuppressWarnings("unchecked") // See expect.
    private <T> void answer(long number, @Nullable T value) {
        complete((CompletableFuture<T>) waiting.remove(number), value);
    }

    private <T> void complete(@Nullable CompletableFuture<T> future, @Nullable T value) {
        if (future != null) {
            listeners.reply(() -> future.complete(value));
        }
    }

    private void fail(@Nullable CompletableFuture<?> future, Failure failure) {
        if (future != null) {
            listeners.reply(() -> future.completeExceptionally(new EngineException(failure)));
        }
    }
}
