package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Rank;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks the queue in order of rank, and offers each entry the lanes, memory and buffers that those before it left.
 *
 * <p>A job that has its key but no witness yet holds the lane against later entries of its own priority, which keeps the
 * order of arrival. Lower priorities may use the lane meanwhile, and give it up after one pass. An entry that still
 * waits for its key holds up no job whose key is there.
 */
record Dispatcher(
        Context context,
        WorkQueue queue,
        List<ScheduledCard> cards,
        Budget budget,
        Residency residency,
        Witnesses witnesses,
        Batching batching,
        Passes passes) {
    void advance() {
        Round round = new Round();
        for (QueueEntry entry : queue.entries()) {
            if (!entry.ended && !context.holds(entry)) {
                round.serve(entry);
            }
        }
    }

    /** One walk, and what it has given out so far. */
    private final class Round {

        private final Map<ScheduledCard.LaneState, Priority> held = new HashMap<>();
        private final Set<CircuitState> outOfBuffers = new HashSet<>();

        /** By circuit, how many cards the entries so far could keep busy. */
        private final Map<CircuitState, Integer> width = new HashMap<>();

        /** The first entry that is waiting for memory; none behind it may take any. */
        private @Nullable Rank wantsMemory;

        void serve(QueueEntry entry) {
            CircuitState circuit = entry.circuit;
            if (circuit != null) {
                if (failIfHopeless(entry, circuit)) {
                    return;
                }
                if (!entry.trial) {
                    width.compute(circuit, (_, sum) -> sum == null ? entry.width() : widen(sum, entry));
                }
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
                    && !witnesses.supply(job, circuit, wantsMemory == null)
                    && !job.trial) {
                outOfBuffers.add(circuit);
            }
        }

        private int widen(int sum, QueueEntry entry) {
            return sum >= cards.size() ? sum : sum + entry.width();
        }

        private boolean eligible(ScheduledCard card, QueueEntry entry) {
            return card.tested && !card.unresponsive && entry.servedBy(card) && entry.wants(card);
        }

        private void offer(QueueEntry entry, ScheduledCard card) {
            ScheduledCard.LaneState lane = card.lane(entry.policy.lane());
            Priority priority = entry.rank.priority();
            CircuitState circuit = entry.circuit;
            if (circuit == null) {
                held.put(lane, priority);
                return;
            }
            if (!circuit.compiled) {
                return;
            }
            Key key = entry.activeKey(card);
            if (key == null || key.state() != Key.State.READY) {
                boolean mayTakeMemory = wantsMemory == null || wantsMemory.equals(entry.rank);
                if ((key != null || entry.insistsOn(card) || !enoughKeys(entry, circuit))
                        && residency.provide(entry, card, mayTakeMemory)
                        && mayTakeMemory) {
                    wantsMemory = entry.rank;
                }
            } else if (entry instanceof Job job && lane.pass == null && held.get(lane) != priority) {
                batching.choose(job, key)
                        .ifPresentOrElse(chosen -> passes.start(chosen, key, job.rank), () -> held.put(lane, priority));
            }
        }

        /** A load costs many seconds, so no more cards load a key than there are partitions for. A trial gets one. */
        private boolean enoughKeys(QueueEntry entry, CircuitState circuit) {
            return entry.keys()
                            .filter(key -> key.active() && !key.card.unresponsive && key.shortage() == null)
                            .count()
                    >= (entry.trial ? 1 : width.getOrDefault(circuit, 0));
        }

        /** A bad file fails every job that needs it. After any other failed load, the next job tries afresh. */
        private boolean failIfHopeless(QueueEntry entry, CircuitState circuit) {
            if (circuit.compiled && !circuit.holdsMemory() && budget.excess(circuit, 0) > 0) {
                queue.fail(entry, budget.tooSmall(circuit, 0));
                return true;
            }
            if (cards.stream().anyMatch(entry::servedBy) || (entry instanceof Job && entry.width() == 0)) {
                return false;
            }
            Optional<Failure> found =
                    entry.keys().map(Key::failure).filter(Objects::nonNull).findFirst();
            found.ifPresent(failure -> {
                entry.keys().forEach(Key::forgetFailure);
                boolean all = failure.cause() == Failure.Cause.PARAMETERS || failure.isTransient();
                (all ? queue.entriesFor(circuit, entry.generation()) : List.of(entry))
                        .forEach(failed -> queue.failOrHold(failed, failure));
            });
            return found.isPresent();
        }
    }
}
