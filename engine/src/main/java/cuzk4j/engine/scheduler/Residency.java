package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Rank;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Gets keys onto cards and off again. The back end plans what stays resident; this decides who makes room for whom. */
final class Residency {
    private static final Duration REFUSAL_LIFETIME = Duration.ofMinutes(1);

    private final Context context;
    private final WorkQueue queue;
    private final Circuits circuits;
    private final Budget budget;
    private final Witnesses witnesses;

    Residency(Context context, WorkQueue queue, Circuits circuits, Budget budget, Witnesses witnesses) {
        this.context = context;
        this.queue = queue;
        this.circuits = circuits;
        this.budget = budget;
        this.witnesses = witnesses;
    }

    /**
     * Takes the next step toward having the circuit's key on a card whose lane is free.
     *
     * @param mayTakeMemory false while an earlier demand is waiting for memory
     * @return whether the lane is now loading the key
     */
    boolean pursue(CircuitState circuit, ScheduledCard card, Rank rank, boolean mayTakeMemory) {
        Key key = circuit.keys.get(card);
        if (key == null) {
            key = new Key(context.nextId(), circuit, card, context.now);
            circuit.keys.put(card, key);
            plan(key);
        } else if (key.state == Key.State.PLANNED && !key.retiring && mayTakeMemory) {
            if (key.plannedFor != card.layout) {
                plan(key);
            } else if (makeRoom(key, rank)) {
                key.state = Key.State.LOADING;
                card.layout++;
                witnesses.allocateFirst(key);
            }
        }
        boolean loading = key.state == Key.State.LOADING && !key.retiring;
        if (loading) {
            load(key, rank);
        }
        return loading;
    }

    /** Goes on with a load whose demand has gone, in a lane that has nothing else to do. */
    void resumeAny(ScheduledCard.Track track) {
        if (track.pass == null && track.loading == null) {
            circuits.keys().stream()
                    .filter(key -> key.track() == track && key.state == Key.State.LOADING && !key.retiring)
                    .findFirst()
                    .ifPresent(key -> load(key, Rank.LAST));
        }
    }

    /** Unloads what is retiring and no longer in use, and forgets plans that nobody waits for. */
    void unloadRetired() {
        for (Key key : circuits.keys()) {
            key.retiring |= !key.holdsMemory() && !queue.demanded(key.circuit);
            if (key.retiring && !key.unloading && !key.inUse()) {
                key.unloading = true;
                leaveLane(key);
                context.emit(new Command.Unload(key.card.index, key.id));
            }
        }
    }

    /** Lets cards try again what they refused, and gives back the memory of cards that have long been idle. */
    void expire() {
        for (CircuitState circuit : circuits.all()) {
            circuit.refusals.values().removeIf(refusal -> context.passed(REFUSAL_LIFETIME, refusal.at()));
        }
        Duration idle = context.config.releaseCardAfter();
        if (idle.isPositive() && !queue.hasBulkWork()) {
            for (Key key : circuits.keys()) {
                key.retiring |= key.state == Key.State.READY
                        && !key.circuit.treatment.urgent()
                        && context.passed(idle, key.card.bulk.lastBusy);
            }
        }
    }

    void planned(Event.Planned event) {
        current(event.key()).ifPresent(key -> {
            key.state = Key.State.PLANNED;
            key.footprint = event.footprint();
        });
    }

    void loaded(Event.Loaded event) {
        current(event.key()).ifPresent(key -> {
            key.state = Key.State.READY;
            key.footprint = event.footprint();
            key.maxGroup = event.maxGroup();
            key.lastUsed = context.now;
            key.track().lastBusy = context.now;
            leaveLane(key);
            for (Demand demand : queue.demandsFor(key.circuit)) {
                if (demand instanceof Job job) {
                    job.loadNanos = Math.max(job.loadNanos, context.now - Math.max(job.arrivedAt, key.createdAt));
                }
            }
        });
    }

    void failed(Event.KeyFailed event) {
        current(event.key()).ifPresent(key -> {
            if (key.holdsMemory()) {
                key.plannedFor = ++key.card.layout;
            }
            key.state = Key.State.PLANNED;
            leaveLane(key);
            if (event.failure().cause() == Failure.Cause.MEMORY) {
                key.noRoom = event.failure();
            } else {
                refuse(key, event.failure());
            }
        });
    }

    void unloaded(Event.Unloaded event) {
        circuits.key(event.key()).ifPresent(key -> {
            key.circuit.keys.remove(key.card);
            if (key.holdsMemory()) {
                key.card.layout++;
                if (!key.circuit.treatment.urgent() && neighbours(key).isEmpty() && !queue.hasBulkWork()) {
                    context.emit(new Command.Trim(key.card.index));
                }
            }
        });
    }

    void writeOff(ScheduledCard card) {
        card.tracks.forEach(track -> track.loading = null);
        circuits.all().forEach(circuit -> circuit.keys.remove(card));
    }

    private Optional<Key> current(long id) {
        return circuits.key(id).filter(key -> !key.unloading);
    }

    private void plan(Key key) {
        key.state = Key.State.PLANNING;
        key.plannedFor = key.card.layout;
        key.noRoom = null;
        context.emit(new Command.Plan(key.card.index, key.id, key.circuit.id));
    }

    private void load(Key key, Rank rank) {
        if (key.track().loading != key) {
            key.track().loading = key;
            context.emit(new Command.Load(key.card.index, key.id, rank));
        }
    }

    private static void leaveLane(Key key) {
        if (key.track().loading == key) {
            key.track().loading = null;
        }
    }

    /** Whether the plan can be carried out now. If not, an eviction is under way, or the card has refused the key. */
    private boolean makeRoom(Key key, Rank rank) {
        List<Key> neighbours = neighbours(key);
        if (neighbours.stream().anyMatch(neighbour -> neighbour.retiring)) {
            return false;
        }
        long hostBytes = key.footprint.hostBytes();
        long excess = budget.excess(key.circuit, hostBytes);
        if (key.noRoom != null || excess > 0) {
            long gain = neighbours.stream()
                    .mapToLong(neighbour -> neighbour.footprint.deviceBytes())
                    .sum();
            if (key.noRoom != null && neighbours.isEmpty()) {
                refuse(key, key.noRoom);
            } else if (key.noRoom == null && gain < excess) {
                refuse(key, budget.neverFits(key.circuit, hostBytes));
            } else {
                evictOne(neighbours, circuit -> budget.evictable(circuit, rank));
            }
            return false;
        }
        if (hostBytes > 0 && evictOne(neighbours, budget::unused)) {
            return false;
        }
        return budget.admits(key.circuit, hostBytes, rank);
    }

    /** The other keys whose eviction would free memory on the same card. */
    private List<Key> neighbours(Key key) {
        return circuits.keys().stream()
                .filter(other -> other != key && other.card == key.card && !other.circuit.treatment.urgent())
                .filter(other -> other.holdsMemory() && other.footprint.deviceBytes() > 0)
                .toList();
    }

    private boolean evictOne(List<Key> keys, Predicate<CircuitState> allowed) {
        Optional<Key> victim = keys.stream()
                .filter(key -> allowed.test(key.circuit))
                .min(Comparator.comparing(key -> key.circuit, budget.evictionOrder()));
        victim.ifPresent(key -> key.retiring = true);
        return victim.isPresent();
    }

    private void refuse(Key key, Failure failure) {
        key.retiring = true;
        key.circuit.refusals.put(key.card, new CircuitState.Refusal(failure, context.now));
        context.emit(new Command.Warn("%s cannot load %s: %s".formatted(key.card, key.circuit.id, failure.message())));
    }
}
