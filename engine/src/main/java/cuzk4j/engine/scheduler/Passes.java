package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Rank;
import cuzk4j.engine.model.Span.Stage;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Starts and ends passes, and sends each partition to be verified once both of its own are done. */
record Passes(Context context, List<ScheduledCard> cards) {
    void start(Batching.Choice choice, Key key, Rank rank) {
        List<Partition> members = choice.members();
        List<Buffer> buffers =
                members.stream().map(member -> requireNonNull(member.buffer)).toList();
        Pass pass = new Pass(context.nextId(), key, choice.stage(), members, buffers, context.now);
        List<Command.Member> named = members.stream()
                .map(member -> new Command.Member(member.job.id, member.index, requireNonNull(member.buffer).id))
                .toList();
        context.emit(new Command.Run(key.card.index, pass.id, key.id, pass.stage, named, rank));
        key.lane().pass = pass;

        buffers.forEach(buffer -> buffer.readers++);
        for (Partition member : members) {
            // The formats of a key divide a proof differently between the passes.
            member.passes.values().removeIf(other -> other.key.format != key.format);
            member.passes.put(pass.stage, pass);
            if (!member.needsCard()) {
                member.dropWitness();
            }
        }
    }

    void ended(Event.PassEnded event) {
        stop(event.pass()).ifPresent(pass -> {
            pass.done = true;
            event.stageNanos().forEach((stage, nanos) -> pass.key.card.stageNanos.merge(stage, nanos, Long::sum));
            for (Partition partition : pass.waiting()) {
                partition.satisfied |= pass.stage == Stage.QUOTIENT;
                partition.cardNanos += (context.now - pass.startedAt) / pass.members.size();
                if (partition.computed()) {
                    verify(partition);
                }
            }
        });
    }

    /** Frees the lane and the buffers of a running pass; empty if its card is disabled. */
    Optional<Pass> stop(long id) {
        Optional<Pass> found = running().stream().filter(pass -> pass.id == id).findAny();
        found.ifPresent(pass -> {
            pass.key.lane().pass = null;
            pass.key.lane().lastBusy = context.now;
            pass.key.lastUsed = context.now;
            pass.buffers.forEach(buffer -> buffer.readers--);
        });
        return found;
    }

    void abandonUnwanted() {
        for (Pass pass : running()) {
            if (!pass.abandoned && pass.waiting().isEmpty()) {
                pass.abandoned = true;
                context.emit(new Command.Abandon(pass.key.card.index, pass.id));
            }
        }
    }

    /**
     * A PoSt cannot wait to see whether an unresponsive card comes back, so it moves if another card has its key. It
     * leaves each card only once: between cards that are merely slow, it would begin again for ever.
     */
    void rescueDeadlines() {
        for (Pass pass : running()) {
            CircuitState circuit = pass.key.circuit;
            if (pass.key.card.unresponsive
                    && circuit.policy.deadline()
                    && cards.stream().anyMatch(card -> !card.unresponsive && circuit.readyKey(card) != null)
                    && pass.waiting().stream().anyMatch(partition -> !partition.rescuedFrom.contains(pass.key.card))) {
                pass.waiting().forEach(partition -> partition.rescuedFrom.add(pass.key.card));
                putBack(pass);
            }
        }
    }

    /** Puts a lost card's passes back for the others. */
    void dropCard(ScheduledCard card) {
        for (Pass pass : running()) {
            if (pass.key.card == card) {
                stop(pass.id);
                putBack(pass);
                pass.buffers.forEach(buffer -> buffer.lostReaders.add(card));
            }
        }
    }

    private static void putBack(Pass pass) {
        pass.waiting().forEach(partition -> partition.passes.remove(pass.stage));
    }

    private List<Pass> running() {
        return cards.stream()
                .flatMap(card -> card.lanes.stream())
                .map(track -> track.pass)
                .filter(Objects::nonNull)
                .toList();
    }

    private void verify(Partition partition) {
        long quotient = requireNonNull(partition.passes.get(Stage.QUOTIENT)).id;
        long sums = requireNonNull(partition.passes.get(Stage.SUMS)).id;
        context.emit(new Command.Verify(partition.job.id, partition.index, quotient, sums, partition.job.rank));
    }
}
