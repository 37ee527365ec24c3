package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An operator's pauses and drains, and the return of cards that were taken out. */
final class Steering {
    private static final Failure RELEASED =
            new Failure(Cause.CANCELLED, "a pause has given the cards' memory back: resume first");

    /** A balancer that checks every second has stopped sending by then, and its last uploads have arrived. */
    private static final Duration DRAIN_NOTICE = Duration.ofSeconds(5);

    private final Context context;
    private final WorkQueue queue;
    private final Circuits circuits;
    private final List<ScheduledCard> cards;

    private final Lifecycle lifecycle;

    /** The requests for a pause that has not yet taken hold. */
    private final List<Long> pausing = new ArrayList<>();

    private final List<Long> draining = new ArrayList<>();
    private final Map<ScheduledCard, List<Long>> enabling = new LinkedHashMap<>();

    Steering(Context context, WorkQueue queue, Circuits circuits, List<ScheduledCard> cards, Lifecycle lifecycle) {

        this.context = context;
        this.queue = queue;
        this.circuits = circuits;
        this.cards = cards;

        this.lifecycle = lifecycle;
    }

    /** A pause that has released the cards stays so until it ends. */
    long pause(boolean release) {
        Pause pause = release || context.pause == Pause.RELEASED ? Pause.RELEASED : Pause.PAUSED;
        if (pause != context.pause) {
            context.pause = pause;
            context.inform("sealing is paused" + (release ? ", and the cards' memory is given back" : ""));
        }
        pausing.add(context.nextId());
        return pausing.getLast();
    }

    long drain() {
        long id = context.nextId();
        if (context.pause == Pause.NONE) {
            context.pause = Pause.DRAINING;
            context.drainCutOff = context.now + DRAIN_NOTICE.toNanos();
            context.inform("draining: the jobs that are here are finished, and later sealing waits");
        }
        if (context.pause == Pause.DRAINING) {
            // A repeated request takes on the sealing that has come since.
            context.drainCutOff = Math.max(context.drainCutOff, context.now + 1);
            draining.add(id);
        } else {
            fail(id, Cause.CANCELLED, "sealing is paused, so its jobs would never end: resume first");
        }
        return id;
    }

    boolean resume() {
        Pause before = context.pause;
        context.pause = Pause.NONE;
        if (before.holdsSealing()) {
            context.inform("sealing goes on");
        }
        if (before == Pause.RELEASED) {
            restorePreloads();
        }
        return before.holdsSealing();
    }

    long enable(int index) {
        long id = context.nextId();
        if (index < 0 || index >= cards.size()) {
            fail(
                    id,
                    Cause.INPUT,
                    "there is no card %d: the cards are numbered from 0 to %d".formatted(index, cards.size() - 1));
            return id;
        }
        ScheduledCard card = cards.get(index);
        if (!card.disabled()) {
            context.emit(new Command.Done(id));
        } else if (lifecycle.phase() == Snapshot.Phase.STOPPED) {
            fail(id, Cause.SHUTDOWN, "the daemon is shutting down");
        } else if (!card.quiesced && !enabling.containsKey(card)) {
            fail(
                    id,
                    Cause.CARD,
                    "%s still does not answer: if that lasts, only a restart of the daemon brings it back"
                            .formatted(card));
        } else {
            if (!enabling.containsKey(card)) {
                card.quiesced = false;
                context.emit(new Command.Enable(index));
            }
            enabling.computeIfAbsent(card, _ -> new ArrayList<>()).add(id);
        }
        return id;
    }

    /** If its test had timed out before it succeeded, nobody waits for the card any more, and it is disabled again. */
    void enabled(ScheduledCard card) {
        List<Long> requests = enabling.remove(card);
        if (requests == null) {
            context.emit(new Command.Disable(card.index));
            return;
        }
        card.returnToService();
        context.inform(card + " has passed its test, and is back in service");
        requests.forEach(id -> context.emit(new Command.Done(id)));
        restorePreloads();
    }

    /** Ends an attempt to bring the card back, if there is one. */
    void lost(ScheduledCard card, Event.CardLost loss) {
        List<Long> requests = enabling.remove(card);
        if (requests != null) {
            card.loss = loss;
            requests.forEach(id -> fail(id, Cause.CARD, "%s stays out: %s".formatted(card, loss.reasonAndRemedy())));
        }
    }

    /** Gives up the keys that a pause should release, and answers those who wait for it to take hold. */
    void advance() {
        if (context.pause == Pause.RELEASED) {
            queue.entries().stream()
                    .filter(entry -> entry instanceof Preload && !entry.policy.urgent())
                    .forEach(preload -> queue.fail(preload, RELEASED));
            circuits.all().stream()
                    .filter(circuit -> !circuit.policy.urgent() && !queue.hasWorkFor(circuit))
                    .forEach(CircuitState::retireKeys);
        }
        if (!pausing.isEmpty()
                && (context.pause == Pause.NONE
                        || context.pause == Pause.DRAINING
                        || circuits.keys().stream().noneMatch(this::delaysPause))) {
            pausing.forEach(id -> context.emit(new Command.Done(id)));
            pausing.clear();
        }
        if (context.pause != Pause.DRAINING) {
            draining.forEach(id -> fail(id, Cause.CANCELLED, "the drain was ended by a resume or a pause"));
            draining.clear();
        } else if (!draining.isEmpty() && drained()) {
            draining.forEach(id -> context.emit(new Command.Done(id)));
            draining.clear();
        }
    }

    /** Jobs that wait for a file might do so for hours, so they do not count. */
    private boolean drained() {
        return (context.now >= context.drainCutOff || lifecycle.phase() == Snapshot.Phase.STOPPED)
                && queue.jobs().stream()
                        .noneMatch(job -> job.counted()
                                && !context.paused(job)
                                && (job.circuit == null || job.circuit.heldAt == Job.NEVER));
    }

    private boolean delaysPause(Key key) {
        return context.pause == Pause.RELEASED ? key.leaving() : key.inUse() && !key.circuit.policy.deadline();
    }

    private void restorePreloads() {
        circuits.all().stream()
                .filter(circuit -> circuit.preloaded && lifecycle.closedTo(circuit.id.kind()) == null)
                .forEach(circuit -> queue.add(Preload.unasked(context, circuit)));
    }

    private void fail(long request, Cause cause, String message) {
        context.emit(new Command.RequestFailed(request, new Failure(cause, message)));
    }
}
