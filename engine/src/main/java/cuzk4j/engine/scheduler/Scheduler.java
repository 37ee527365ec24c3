package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides everything that the engine does. The same inputs always give the same commands.
 *
 * <p>One thread at a time sets the time, gives an input, and then calls {@link #advance} for the commands.
 */
public final class Scheduler {
    private final Context context;
    private final List<ScheduledCard> cards;
    final Circuits circuits = new Circuits();
    private final Statistics statistics;
    private final WorkQueue queue;
    private final Callers callers;
    private final Intake intake;
    private final PlacementPolicy placement;
    private final Witnesses witnesses;
    private final Residency residency;
    private final Passes passes;
    private final Dispatcher dispatcher;
    private final Recovery recovery;
    private final KeyRequests keyRequests;
    private final Lifecycle lifecycle;
    private final Steering steering;
    private final Replacement replacement;
    private final StatusReport report;

    /** Its numbers begin after {@code lastId}. */
    public Scheduler(EngineConfig config, List<CardSpec> specs, long lastId) {
        context = new Context(config, lastId);
        cards = IntStream.range(0, specs.size())
                .mapToObj(index -> new ScheduledCard(index, specs.get(index)))
                .toList();
        statistics = new Statistics(context);
        queue = new WorkQueue(context, statistics);
        callers = new Callers(context, queue, statistics);
        intake = new Intake(context, queue, circuits);
        placement = new PlacementPolicy(context, queue, circuits, cards);
        Budget budget = new Budget(context, queue, circuits, placement);
        witnesses = new Witnesses(context, queue, circuits, budget);
        residency = new Residency(context, queue, circuits, budget, witnesses);
        passes = new Passes(context, cards);
        dispatcher = new Dispatcher(
                context, queue, cards, budget, residency, witnesses, new Batching(context, queue), passes);
        recovery = new Recovery(
                context, queue, statistics, circuits, residency, new Fallbacks(context), cards, this::disable);
        keyRequests = new KeyRequests(context, queue, cards);
        lifecycle = new Lifecycle(context, queue, circuits, cards);
        steering = new Steering(context, queue, circuits, cards, lifecycle);
        replacement = new Replacement(context, queue, circuits, lifecycle);
        report = new StatusReport(context, queue, circuits, cards, statistics, lifecycle, new HashMap<>());
    }

    /** Sets the time, in nanoseconds since the start. */
    public void setTime(long now) {
        context.now = now;
    }

    public Admission submit(Submission submission) {
        return callers.submit(submission, lifecycle.closedTo(submission.kind()));
    }

    /** Empty if the id is unknown. */
    public Optional<Admission> await(String jobId) {
        return callers.await(jobId);
    }

    /** Returns whether the id named an unfinished job. */
    public boolean cancel(String jobId) {
        return callers.cancel(jobId);
    }

    /** Returns the number that {@link Command.PreloadDone} or {@link Command.RequestFailed} will bear. */
    public long preload(CircuitId circuit) {
        return keyRequests.preload(circuits.of(circuit), lifecycle.closedTo(circuit.kind()));
    }

    /** Returns the number that {@link Command.EvictionDone} or {@link Command.RequestFailed} will bear. */
    public long evict(CircuitId circuit) {
        return keyRequests.evict(circuits.of(circuit));
    }

    /** Ends the jobs that have this job id or request id, whoever has joined them, and returns their ids. */
    public List<String> abort(String id) {
        return callers.abort(job -> callers.knownAs(job, id));
    }

    /** The same for the sealing jobs of one sector. */
    public List<String> abort(long miner, long sector) {
        return callers.abort(job -> job.submission.subject().isSector(miner, sector));
    }

    /** Returns the number that {@link Command.Done} will bear. */
    public long pause(boolean releaseCards) {
        return steering.pause(releaseCards);
    }

    /** Returns the number that {@link Command.Done} or {@link Command.RequestFailed} will bear. */
    public long drainSealing() {
        return steering.drain();
    }

    /** Returns whether sealing was paused or draining. */
    public boolean resume() {
        return steering.resume();
    }

    /** Returns the number that {@link Command.Done} or {@link Command.RequestFailed} will bear. */
    public long enable(int card) {
        return steering.enable(card);
    }

    /** The circuits that should prove a sample: those that have failed, and those whose files have changed. */
    public List<CircuitId> needingSample() {
        return circuits.all().stream()
                .filter(circuit -> circuit.fault != null || circuit.succession == CircuitState.Succession.DUE)
                .map(circuit -> circuit.id)
                .toList();
    }

    public Health health(Readings readings) {
        return report.health(readings);
    }

    public List<Snapshot.JobStatus> jobs() {
        return report.jobs();
    }

    public List<Problem> standingProblems(Readings readings) {
        return report.standingProblems(readings);
    }

    public Snapshot snapshot(Readings readings) {
        return report.snapshot(readings);
    }

    public void handle(Event event) {
        switch (event) {
            case Event.Tick _ -> {
                callers.tick();
                residency.tick();
                witnesses.shrinkIdle();
            }
            case Event.NotAccepted(String id, JobLabel label, ProofKind kind, Failure failure) ->
                statistics.notAccepted(
                        Target.UNKNOWN, JobResult.notAccepted(context.nextId(), id, label, kind, failure));
            case Event.Left left -> callers.left(left.ticket());
            case Event.Warmed _ -> lifecycle.warmed();
            case Event.Drain _ -> lifecycle.drain();
            case Event.Stop _ -> lifecycle.stop();
            case Event.CardReady ready -> {
                cards.get(ready.card()).tested = true;
                cards.get(ready.card()).shortage = null;
            }
            case Event.CardOutOfMemory(int card, String reason) -> {
                if (cards.get(card).shortage == null) {
                    context.warn("%s is waiting for memory: %s".formatted(cards.get(card), reason));
                }
                cards.get(card).shortage = reason;
            }
            case Event.CardUnresponsive(int card, boolean unresponsive) -> cards.get(card).unresponsive = unresponsive;
            case Event.CardLost lost -> disable(lost);
            case Event.CardQuiesced(int card) -> {
                cards.get(card).quiesced = true;
                witnesses.quiesced(cards.get(card));
            }
            case Event.CardEnabled(int card) -> steering.enabled(cards.get(card));
            case Event.Reconfigured(EngineConfig config) -> context.config = config;
            case Event.Decoded decoded -> intake.decoded(decoded);
            case Event.Checked checked -> intake.checked(checked);
            case Event.DecodeFailed failed -> intake.failed(failed);
            case Event.Compiled compiled -> intake.compiled(compiled);
            case Event.CompileFailed failed -> intake.failed(failed);
            case Event.Allocated allocated -> witnesses.allocated(allocated);
            case Event.AllocationFailed failed -> witnesses.failed(failed);
            case Event.Freed freed -> witnesses.freed(freed);
            case Event.WitnessUnderWay underWay -> witnesses.underWay(underWay);
            case Event.WitnessMade made -> witnesses.made(made);
            case Event.WitnessFailed failed -> witnesses.failed(failed);
            case Event.Loading loading -> residency.loading(loading);
            case Event.NeedsHostMemory needs -> residency.needsHostMemory(needs);
            case Event.Loaded loaded -> residency.loaded(loaded);
            case Event.NoRoom noRoom -> residency.noRoom(noRoom);
            case Event.Placed placed -> residency.placed(placed);
            case Event.FilesChanged(CircuitId circuit) -> replacement.filesChanged(circuits.of(circuit));
            case Event.KeyFailed(long id, Failure failure) ->
                residency.active(id).ifPresent(key -> recovery.failed(key, failure));
            case Event.Unloaded unloaded -> residency.unloaded(unloaded);
            case Event.PassEnded ended -> passes.ended(ended);
            case Event.PassFailed failed ->
                passes.stop(failed.pass()).ifPresent(pass -> recovery.failed(pass, failed.failure()));
            case Event.Verified verified -> recovery.verified(verified);
            case Event.VerifyFailed verifyFailed -> recovery.verifyFailed(verifyFailed);
            case Event.Diagnosed diagnosed -> recovery.diagnosed(circuits.of(diagnosed.circuit()), diagnosed);
        }
    }

    /** Starts all that can start, and returns the commands since the last call. They must be taken up in order. */
    public List<Command> advance() {
        int unfinished;
        do {
            unfinished = queue.size();
            completeProved();
            recovery.advance();
            replacement.advance();
            keyRequests.answerFinished();
            steering.advance();
            passes.rescueDeadlines();
            intake.advance();
            witnesses.dropHeld();
            placement.advance();
            dispatcher.advance();
            lifecycle.advance();
        } while (queue.size() < unfinished);
        passes.abandonUnwanted();
        residency.unloadRetired();
        witnesses.releaseUnused();
        return context.takeCommands();
    }

    /** Verification runs in parallel, so a job may have to wait a moment for an earlier one of its priority. */
    private void completeProved() {
        Set<Priority> earlierIsFinishing = EnumSet.noneOf(Priority.class);
        for (Job job : queue.jobs()) {
            if (job.started() && job.finishing()) {
                if (job.proved() && !earlierIsFinishing.contains(job.rank.priority())) {
                    queue.complete(job);
                } else {
                    earlierIsFinishing.add(job.rank.priority());
                }
            }
        }
    }

    private void disable(Event.CardLost loss) {
        ScheduledCard card = cards.get(loss.card());
        steering.lost(card, loss);
        if (!card.disabled()) {
            card.quiesced = false;
            card.shortage = null;
            card.loss = loss;
            context.emit(new Command.Disable(card.index));
            context.warn(card + " is taken out: " + loss.reasonAndRemedy());
            passes.dropCard(card);
            residency.dropCard(card);
            witnesses.dropCard(card);
            lifecycle.cardLost(card);
        }
    }
}
