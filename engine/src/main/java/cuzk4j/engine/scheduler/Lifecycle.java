package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot.Phase;
import cuzk4j.filecoin.model.ProofKind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starting, draining and stopping, in order or because a kind has lost its last card. */
final class Lifecycle {
    private static final Failure SHUTDOWN = new Failure(Cause.SHUTDOWN, "the daemon is shutting down");

    private final Context context;
    private final WorkQueue queue;
    private final Circuits circuits;
    private final List<ScheduledCard> cards;
    private final Set<Command> announced = new HashSet<>();
    private Phase phase = Phase.STARTING;
    private Failure stopReason = SHUTDOWN;
    private boolean warm;
    private long drainedFrom;

    Lifecycle(Context context, WorkQueue queue, Circuits circuits, List<ScheduledCard> cards) {
        this.context = context;
        this.queue = queue;
        this.circuits = circuits;
        this.cards = cards;
    }

    Phase phase() {
        return phase;
    }

    /** Why no new work of this kind may begin, or null if it may. */
    @Nullable
    Failure closedTo(ProofKind kind) {
        if (phase == Phase.STOPPED
                || (phase == Phase.DRAINING && !KindPolicy.of(kind).deadline())) {
            return stopReason;
        }
        if (cards.stream().noneMatch(card -> card.serves(kind))) {
            return new Failure(Cause.CARD, "no card is configured to serve " + kind.displayName());
        }
        return null;
    }

    void warmed() {
        warm = true;
    }

    void drain() {
        if (phase == Phase.STARTING || phase == Phase.SERVING) {
            phase = Phase.DRAINING;
            drainedFrom = context.now;
            for (QueueEntry entry : queue.entries()) {
                if (context.holds(entry)
                        || (!entry.policy.deadline() && !(entry instanceof Job job && job.started()))) {
                    queue.fail(entry, SHUTDOWN);
                }
            }
        }
    }

    void stop() {
        phase = Phase.STOPPED;
        queue.entries().forEach(entry -> queue.fail(entry, stopReason));
        circuits.all().forEach(CircuitState::retireKeys);
    }

    /** A daemon that cannot serve a kind that it was set up for must not stay up. */
    void cardLost(ScheduledCard lost) {
        for (ProofKind kind : ProofKind.values()) {
            if (phase != Phase.STOPPED
                    && lost.kinds.contains(kind)
                    && cards.stream().noneMatch(card -> card.serves(kind))) {
                String problems = cards.stream()
                        .filter(card -> card.kinds.contains(kind))
                        .map(card -> card + ": " + requireNonNull(card.loss).reasonAndRemedy())
                        .collect(joining("; "));
                stopReason = new Failure(
                        Cause.CARD, "no working card is left for %s (%s)".formatted(kind.displayName(), problems));
                stop();
                context.emit(new Command.Fatal(stopReason));
            }
        }
    }

    void advance() {
        if (phase == Phase.STARTING && settled()) {
            phase = Phase.SERVING;
            context.emit(new Command.Ready());
        }
        boolean late =
                phase == Phase.DRAINING && context.elapsed(context.config.get(Setting.DRAIN_TIMEOUT), drainedFrom);
        if (late) {
            queue.entries().stream()
                    .filter(entry -> !entry.policy.deadline())
                    .forEach(entry -> queue.fail(entry, SHUTDOWN));
        }
        if (late || (phase == Phase.DRAINING && queue.jobs().isEmpty()) || phase == Phase.STOPPED) {
            announce(new Command.Drained());
        }
        if (phase == Phase.STOPPED
                && circuits.keys().stream().noneMatch(Key::holdsMemory)
                && circuits.buffers().isEmpty()
                && circuits.quarantined.stream()
                        .allMatch(buffer -> buffer.lostReaders.stream().anyMatch(card -> card.unresponsive))) {
            announce(new Command.Stopped());
        }
    }

    /** Another program may keep a card's memory for any length of time, so the start does not wait for it. */
    private boolean settled() {
        return cards.stream().allMatch(card -> card.tested || card.disabled() || card.shortage != null)
                && (warm || cards.stream().anyMatch(card -> circuits.shortage(card) != null));
    }

    private void announce(Command once) {
        if (announced.add(once)) {
            context.emit(once);
        }
    }
}
