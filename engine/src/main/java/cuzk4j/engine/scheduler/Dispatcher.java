package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Rank;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks the queue in order of rank, and offers each demand the lanes, memory and buffers that those before it left.
 *
 * <p>A demand that wants a lane but is not ready holds it against later demands of its own priority, which keeps the
 * order of arrival. Lower priorities may use the lane meanwhile, and give it up after one pass.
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

        void serve(Demand demand) {
            CircuitState circuit = demand.circuit;
            if (circuit != null) {
                if (failIfHopeless(demand, circuit)) {
                    return;
                }
                width.compute(circuit, (_, sum) -> sum == null ? demand.width() : widen(sum, demand));
            }
            for (ScheduledCard card : cards) {
                ScheduledCard.Track track = card.track(demand.treatment.lane());
                if (open(track, demand) && eligible(card, demand) && !offer(demand, card, track)) {
                    held.put(track, demand.rank.priority());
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

        /** Returns false if the demand wants the lane but cannot use it yet. */
        private boolean offer(Demand demand, ScheduledCard card, ScheduledCard.Track track) {
            CircuitState circuit = demand.circuit;
            if (circuit == null || !circuit.prepared) {
                return false;
            }
            Key key = circuit.readyKey(card);
            if (key != null && demand instanceof Job job) {
                Optional<Batching.Choice> choice = batching.choose(job, key);
                choice.ifPresent(chosen -> passes.start(chosen, key, job.rank));
                return choice.isPresent();
            }
            if (!circuit.keys.containsKey(card) && !demand.insistsOn(card) && enoughKeys(circuit)) {
                return true;
            }
            if (residency.pursue(circuit, card, demand.rank, wantsMemory == null || wantsMemory.equals(demand.rank))) {
                loading.add(track);
                return true;
            }
            if (wantsMemory == null) {
                wantsMemory = demand.rank;
            }
            return false;
        }

        /** A load stops a card for many seconds, so no more cards load a key than there are partitions for. */
        private boolean enoughKeys(CircuitState circuit) {
            return circuit.keys.values().stream()
                            .filter(key -> !key.retiring && !key.card.silent)
                            .count()
                    >= width.getOrDefault(circuit, 0);
        }

        /** A file fails every job that needs it. After any other refusal, the next job tries afresh. */
        private boolean failIfHopeless(Demand demand, CircuitState circuit) {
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
