package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Rank;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks the queue in order of rank, and offers each entry the lanes, memory and buffers that those before it left.
 *
 * <p>A job that has its key but no witness yet holds the lane against later entries of its own priority, which keeps the
 * order of arrival. Lower priorities may use the lane meanwhile, and give it up after one pass. An entry that still
 * waits for its key holds up no job whose key is there.
 */
final class Dispatcher {
    private final Context context;
    private final WorkQueue queue;
    private final List<ScheduledCard> cards;
    private final Budget budget;
    private final Residency residency;
    private final Witnesses witnesses;
    private final Batching batching;
    private final Passes passes;

    Dispatcher(
            Context context,
            WorkQueue queue,
            List<ScheduledCard> cards,
            Budget budget,
            Residency residency,
            Witnesses witnesses,
            Batching batching,
            Passes passes) {
        this.context = context;
        this.queue = queue;
        this.cards = cards;
        this.budget = budget;
        this.residency = residency;
        this.witnesses = witnesses;
        this.batching = batching;
        this.passes = passes;
    }

    void advance() {
        Round round = new Round();
        for (QueueEntry entry : queue.entries()) {
            if (!entry.ended && !context.holds(entry)) {
                round.serve(entry);
            }
        }
        cards.forEach(card -> card.lanes.forEach(residency::resumeAny));
    }

    /** One walk, and what it has given out so far. */
    private final class Round {
        private final Set<ScheduledCard.LaneState> loading = new HashSet<>();
        private final Map<ScheduledCard.LaneState, Priority> held = new HashMap<>();
        private final Set<CircuitState> outOfBuffers = new HashSet<>();

        /** By circuit, how many cards the entries so far could keep busy. */
        private final Map<CircuitState, Integer> width = new HashMap<>();

        /** The first entry that is waiting for memory; none behind it may take any. */
        private @Nullable Rank wantsMemory;

        /** By lane, the first entry of which it is not yet known what memory it needs. */
        private final Map<ScheduledCard.LaneState, Rank> undecided = new HashMap<>();

        void serve(QueueEntry entry) {
            CircuitState circuit = entry.circuit;
            if (circuit != null) {
                if (failIfHopeless(entry, circuit)) {
                    return;
                }
                width.compute(circuit, (_, sum) -> sum == null ? entry.width() : widen(sum, entry));
            }
            for (ScheduledCard card : cards) {
                if (eligible(card, entry)) {
                    offer(entry, card);
                }
            }
            if (entry instanceof Job job
                    && job.phase == Job.Phase.CHECKED
                    && circuit != null
                    && !outOfBuffers.contains(circuit)
                    && !witnesses.supply(job, circuit, wantsMemory == null)) {
                outOfBuffers.add(circuit);
            }
        }

        private int widen(int sum, QueueEntry entry) {
            return sum >= cards.size() ? sum : sum + entry.width();
        }

        private boolean open(ScheduledCard.LaneState track, QueueEntry entry) {
            return track.pass == null && !loading.contains(track) && held.get(track) != entry.rank.priority();
        }

        private boolean eligible(ScheduledCard card, QueueEntry entry) {
            CircuitState circuit = entry.circuit;
            return card.tested
                    && !card.unresponsive
                    && (circuit == null ? card.serves(entry.kind) : circuit.servedBy(card))
                    && entry.wants(card);
        }

        private void offer(QueueEntry entry, ScheduledCard card) {
            ScheduledCard.LaneState track = card.lane(entry.policy.lane());
            CircuitState circuit = entry.circuit;
            if (circuit == null) {
                held.put(track, entry.rank.priority());
                return;
            }
            Key key = circuit.readyKey(card);
            if (!circuit.compiled) {
                undecided.putIfAbsent(track, entry.rank);
            } else if (key == null) {
                if (circuit.keys.containsKey(card) || entry.insistsOn(card) || !enoughKeys(circuit)) {
                    pursue(entry, circuit, card, track);
                }
            } else if (entry instanceof Job job && open(track, job)) {
                batching.choose(job, key)
                        .ifPresentOrElse(
                                chosen -> passes.start(chosen, key, job.rank),
                                () -> held.put(track, job.rank.priority()));
            }
        }

        private void pursue(QueueEntry entry, CircuitState circuit, ScheduledCard card, ScheduledCard.LaneState track) {
            Residency.Leeway leeway = new Residency.Leeway(
                    open(track, entry),
                    wantsMemory == null || wantsMemory.equals(entry.rank),
                    !undecided.containsKey(track) && held.get(track) != entry.rank.priority());
            switch (residency.pursue(circuit, card, entry.rank, leeway)) {
                case UNDECIDED -> undecided.putIfAbsent(track, entry.rank);
                case WANTS_MEMORY -> wantsMemory = entry.rank;
                case TAKES_LANE -> loading.add(track);
                case WAITING, LOADING -> {}
            }
        }

        /** A load costs many seconds, so no more cards load a key than there are partitions for. */
        private boolean enoughKeys(CircuitState circuit) {
            return circuit.keys.values().stream()
                            .filter(key -> !key.retiring && !key.card.unresponsive && key.shortage() == null)
                            .count()
                    >= width.getOrDefault(circuit, 0);
        }

        /** A file fails every job that needs it. After any other refusal, the next job tries afresh. */
        private boolean failIfHopeless(QueueEntry entry, CircuitState circuit) {
            if (circuit.stop != null && entry instanceof Job job && job.counted() && job.width() > 0) {
                queue.fail(entry, circuit.stop.failure());
                return true;
            }
            if (circuit.compiled && !circuit.holdsMemory() && budget.excess(circuit, 0) > 0) {
                queue.fail(entry, budget.neverFits(circuit, 0));
                return true;
            }
            if (circuit.refusals.isEmpty()
                    || cards.stream().anyMatch(circuit::servedBy)
                    || (entry instanceof Job && entry.width() == 0)) {
                return false;
            }
            Failure failure = circuit.refusals.values().iterator().next().failure();
            circuit.refusals.clear();
            boolean all = failure.cause() == Failure.Cause.PARAMETERS;
            (all ? queue.entriesFor(circuit) : List.of(entry)).forEach(failed -> queue.fail(failed, failure));
            return true;
        }
    }
}
