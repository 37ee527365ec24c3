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
 * Walks the queue in order of rank, and offers each demand the lanes, memory and buffers that those before it left.
 *
 * <p>A job that has its key but no witness yet holds the lane against later demands of its own priority, which keeps the
 * order of arrival. Lower priorities may use the lane meanwhile, and give it up after one pass. A demand that still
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
        for (Demand demand : queue.demands()) {
            if (!demand.ended && !context.holds(demand)) {
                round.serve(demand);
            }
        }
        cards.forEach(card -> card.tracks.forEach(residency::resumeAny));
    }

    /** One walk, and what it has given out so far. */
    private final class Round {
        private final Set<ScheduledCard.Track> loading = new HashSet<>();
        private final Map<ScheduledCard.Track, Priority> held = new HashMap<>();
        private final Set<CircuitState> outOfBuffers = new HashSet<>();

        /** By circuit, how many cards the demands so far could keep busy. */
        private final Map<CircuitState, Integer> width = new HashMap<>();

        /** The first demand that is waiting for memory; none behind it may take any. */
        private @Nullable Rank wantsMemory;

        /** By lane, the first demand of which it is not yet known what memory it needs. */
        private final Map<ScheduledCard.Track, Rank> undecided = new HashMap<>();

        void serve(Demand demand) {
            CircuitState circuit = demand.circuit;
            if (circuit != null) {
                if (failIfHopeless(demand, circuit)) {
                    return;
                }
                width.compute(circuit, (_, sum) -> sum == null ? demand.width() : widen(sum, demand));
            }
            for (ScheduledCard card : cards) {
                if (eligible(card, demand)) {
                    offer(demand, card);
                }
            }
            if (demand instanceof Job job
                    && job.phase == Job.Phase.CHECKED
                    && circuit != null
                    && !outOfBuffers.contains(circuit)
                    && !witnesses.supply(job, circuit, wantsMemory == null)) {
                outOfBuffers.add(circuit);
            }
        }

        private int widen(int sum, Demand demand) {
            return sum >= cards.size() ? sum : sum + demand.width();
        }

        private boolean open(ScheduledCard.Track track, Demand demand) {
            return track.pass == null && !loading.contains(track) && held.get(track) != demand.rank.priority();
        }

        private boolean eligible(ScheduledCard card, Demand demand) {
            CircuitState circuit = demand.circuit;
            return card.tested
                    && !card.silent
                    && (circuit == null ? card.serves(demand.kind) : circuit.servedBy(card))
                    && demand.wants(card);
        }

        private void offer(Demand demand, ScheduledCard card) {
            ScheduledCard.Track track = card.track(demand.treatment.lane());
            CircuitState circuit = demand.circuit;
            if (circuit == null) {
                held.put(track, demand.rank.priority());
                return;
            }
            Key key = circuit.readyKey(card);
            if (!circuit.prepared) {
                undecided.putIfAbsent(track, demand.rank);
            } else if (key == null) {
                if (circuit.keys.containsKey(card) || demand.insistsOn(card) || !enoughKeys(circuit)) {
                    pursue(demand, circuit, card, track);
                }
            } else if (demand instanceof Job job && open(track, job)) {
                batching.choose(job, key)
                        .ifPresentOrElse(
                                chosen -> passes.start(chosen, key, job.rank),
                                () -> held.put(track, job.rank.priority()));
            }
        }

        private void pursue(Demand demand, CircuitState circuit, ScheduledCard card, ScheduledCard.Track track) {
            Residency.Leeway leeway = new Residency.Leeway(
                    open(track, demand),
                    wantsMemory == null || wantsMemory.equals(demand.rank),
                    !undecided.containsKey(track) && held.get(track) != demand.rank.priority());
            switch (residency.pursue(circuit, card, demand.rank, leeway)) {
                case UNDECIDED -> undecided.putIfAbsent(track, demand.rank);
                case WANTS_MEMORY -> wantsMemory = demand.rank;
                case TAKES_LANE -> loading.add(track);
                case WAITING, LOADING -> {}
            }
        }

        /** A load costs many seconds, so no more cards load a key than there are partitions for. */
        private boolean enoughKeys(CircuitState circuit) {
            return circuit.keys.values().stream()
                            .filter(key -> !key.retiring && !key.card.silent && key.shortage() == null)
                            .count()
                    >= width.getOrDefault(circuit, 0);
        }

        /** A file fails every job that needs it. After any other refusal, the next job tries afresh. */
        private boolean failIfHopeless(Demand demand, CircuitState circuit) {
            if (circuit.stop != null && demand instanceof Job job && job.counted() && job.width() > 0) {
                queue.fail(demand, circuit.stop.failure());
                return true;
            }
            if (circuit.prepared && !circuit.holdsMemory() && budget.excess(circuit, 0) > 0) {
                queue.fail(demand, budget.neverFits(circuit, 0));
                return true;
            }
            if (circuit.refusals.isEmpty()
                    || cards.stream().anyMatch(circuit::servedBy)
                    || (demand instanceof Job && demand.width() == 0)) {
                return false;
            }
            Failure failure = circuit.refusals.values().iterator().next().failure();
            circuit.refusals.clear();
            boolean all = failure.cause() == Failure.Cause.PARAMETERS;
            (all ? queue.demandsFor(circuit) : List.of(demand)).forEach(failed -> queue.fail(failed, failure));
            return true;
        }
    }
}
