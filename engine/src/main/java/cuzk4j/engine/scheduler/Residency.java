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

    /** How often a key that waits for other programs asks its card again. */
    private static final Duration SHORTAGE_PERIOD = Duration.ofSeconds(1);

    /** Bases move block by block, so the log waits until they have stayed for this long. */
    private static final Duration SETTLED = Duration.ofSeconds(5);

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

    /** How far a key has come. */
    enum Pursuit {
        /** It is not yet known what it needs. */
        UNDECIDED,
        /** Other keys must make room first. */
        WANTS_MEMORY,
        /** It waits for what no entry behind it could take away: its turn, or other programs. */
        WAITING,
        /** It is being loaded beside the lane's passes. */
        LOADING,
        TAKES_LANE
    }

    /**
     * What the entries ahead have left to a key.
     *
     * @param lane whether its lane is free
     * @param memory false while one of them waits for memory
     * @param bases false also while one of them has no plan yet. That holds back only keys whose bases need memory.
     */
    record Leeway(boolean lane, boolean memory, boolean bases) {}

    /** Takes the next step toward having the circuit's key on a card. */
    Pursuit pursue(CircuitState circuit, ScheduledCard card, Rank rank, Leeway leeway) {
        if (circuit.refreshing()) {
            return Pursuit.UNDECIDED;
        }
        Key key = circuit.keys.get(card);
        if (key == null) {
            key = new Key(context.nextId(), circuit, card, context.now);
            circuit.keys.put(card, key);
            plan(key);
        }
        if (key.retiring) {
            return Pursuit.UNDECIDED;
        }
        return switch (key.state) {
            case PLANNING -> key.shortage() == null ? Pursuit.UNDECIDED : Pursuit.WAITING;
            case PLANNED -> begin(key, rank, leeway);
            case LOADING, READY -> {
                if (key.takesLane && leeway.lane) {
                    load(key, rank);
                    yield Pursuit.TAKES_LANE;
                }
                yield Pursuit.LOADING;
            }
        };
    }

    private Pursuit begin(Key key, Rank rank, Leeway leeway) {
        if (key.shortage() != null) {
            if (context.elapsed(SHORTAGE_PERIOD, key.shortAt)) {
                plan(key);
            }
            return Pursuit.WAITING;
        }
        boolean needsBases = key.noRoom != null || key.footprint.deviceBytes() + key.footprint.hostBytes() > 0;
        if (!leeway.memory || (needsBases && !leeway.bases) || (key.takesLane && !leeway.lane)) {
            return Pursuit.UNDECIDED;
        }
        if (key.plannedFor != key.card.layout) {
            plan(key);
            return Pursuit.UNDECIDED;
        }
        if (!makeRoom(key, rank)) {
            return key.shortage() == null ? Pursuit.WANTS_MEMORY : Pursuit.WAITING;
        }
        key.state = Key.State.LOADING;
        key.card.layout++;
        witnesses.allocateFirst(key);
        load(key, rank);
        return key.takesLane ? Pursuit.TAKES_LANE : Pursuit.LOADING;
    }

    /** Goes on with a load from a seed whose entry has gone, in a lane that has nothing else to do. */
    void resumeAny(ScheduledCard.LaneState track) {
        if (track.pass == null && track.loading == null) {
            circuits.keys().stream()
                    .filter(key ->
                            key.takesLane && key.lane() == track && key.state == Key.State.LOADING && !key.retiring)
                    .findFirst()
                    .ifPresent(key -> load(key, Rank.LAST));
        }
    }

    /** Unloads what is retiring and no longer in use, and forgets plans that nobody waits for. */
    void unloadRetired() {
        for (Key key : circuits.keys()) {
            key.retiring |= !key.holdsMemory() && !queue.hasWorkFor(key.circuit);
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
            circuit.refusals.values().removeIf(refusal -> context.elapsed(REFUSAL_LIFETIME, refusal.at()));
            if (circuit.stop != null && context.elapsed(REFUSAL_LIFETIME, circuit.stop.at())) {
                circuit.stop = null;
            }
        }
        for (Key key : circuits.keys()) {
            if (key.movedAt != Job.NEVER && context.elapsed(SETTLED, key.movedAt)) {
                announce(key);
            }
        }
        Duration idle = context.config.releaseCardAfter();
        if (idle.isPositive() && !queue.hasBulkWork()) {
            for (Key key : circuits.keys()) {
                key.retiring |= key.state == Key.State.READY
                        && !key.circuit.policy.urgent()
                        && context.elapsed(idle, key.card.bulk.lastBusy);
            }
        }
    }

    void planned(Event.Planned event) {
        current(event.key()).ifPresent(key -> {
            if (key.shortAt != Job.NEVER) {
                context.emit(new Command.Inform("%s has room for %s again".formatted(key.card, key.circuit.id)));
            }
            key.state = Key.State.PLANNED;
            key.noRoom = null;
            key.shortAt = Job.NEVER;
            key.footprint = event.footprint();
            key.placed = event.footprint();
            key.prepared = event.prepared();
            key.takesLane = event.takesLane();
            // With both forms in use, two cards could undo each other's passes for ever.
            if (key.circuit.keys.values().stream()
                    .anyMatch(other -> other.planned() && other.prepared != key.prepared)) {
                key.circuit.refresh();
            }
        });
    }

    void placed(Event.Placed event) {
        current(event.key()).filter(key -> key.state == Key.State.READY).ifPresent(key -> {
            key.placed = event.footprint();
            key.maxGroup = event.maxGroup();
            key.movedAt = context.now;
        });
    }

    void loaded(Event.Loaded event) {
        current(event.key()).ifPresent(key -> {
            key.state = Key.State.READY;
            key.footprint = key.movable() ? key.footprint : event.footprint();
            key.placed = event.footprint();
            key.maxGroup = event.maxGroup();
            key.followsWitness = event.followsWitness();
            announce(key);
            key.lastUsed = context.now;
            key.lane().lastBusy = context.now;
            leaveLane(key);
            for (QueueEntry entry : queue.entriesFor(key.circuit)) {
                if (entry instanceof Job job) {
                    job.loadNanos = Math.max(job.loadNanos, context.now - Math.max(job.arrivedAt, key.createdAt));
                }
            }
        });
    }

    void failed(Event.KeyFailed event) {
        current(event.key()).ifPresent(key -> {
            unwind(key);
            refuse(key, event.failure());
        });
    }

    void noRoom(Event.NoRoom event) {
        current(event.key()).ifPresent(key -> {
            unwind(key);
            key.noRoom = event;
            // A key that is waiting goes on doing so, unless an eviction has become enough.
            boolean waits = key.shortAt != Job.NEVER
                    && event.isTransient()
                    && gain(evictable(key, queue.rankOf(key.circuit))) < event.shortfall();
            key.shortAt = waits ? context.now : Job.NEVER;
        });
    }

    private void unwind(Key key) {
        if (key.holdsMemory()) {
            key.plannedFor = ++key.card.layout;
        }
        key.state = Key.State.PLANNED;
        leaveLane(key);
    }

    private void announce(Key key) {
        key.movedAt = Job.NEVER;
        context.emit(
                new Command.Inform("%s holds the %s key of %s: %s on the card, %s in host memory, %s read from the file"
                        .formatted(
                                key.card,
                                key.prepared ? "prepared" : "plain",
                                key.circuit.id,
                                Bytes.brief(key.placed.deviceBytes()),
                                Bytes.brief(key.placed.hostBytes()),
                                Bytes.brief(key.placed.fileBytes()))));
    }

    void unloaded(Event.Unloaded event) {
        circuits.key(event.key()).ifPresent(key -> {
            key.circuit.keys.remove(key.card);
            if (key.holdsMemory()) {
                key.card.layout++;
                if (!key.circuit.policy.urgent() && !holdsBulkKey(key.card) && !queue.hasBulkWork()) {
                    context.emit(new Command.Trim(key.card.index));
                }
            }
        });
    }

    void dropCard(ScheduledCard card) {
        card.lanes.forEach(track -> track.loading = null);
        circuits.all().forEach(circuit -> circuit.keys.remove(card));
    }

    private boolean holdsBulkKey(ScheduledCard card) {
        return circuits.keys().stream()
                .anyMatch(key -> key.card == card && key.holdsMemory() && !key.circuit.policy.urgent());
    }

    private Optional<Key> current(long id) {
        return circuits.key(id).filter(key -> !key.unloading);
    }

    private void plan(Key key) {
        key.state = Key.State.PLANNING;
        key.plannedFor = key.card.layout;
        context.emit(new Command.Plan(key.card.index, key.id, key.circuit.id));
    }

    private void load(Key key, Rank rank) {
        if (key.lane().loading != key) {
            if (key.takesLane) {
                key.lane().loading = key;
            }
            context.emit(new Command.Load(key.card.index, key.id, rank));
        }
    }

    private static void leaveLane(Key key) {
        if (key.lane().loading == key) {
            key.lane().loading = null;
        }
    }

    /** Whether the plan can be carried out now. If not, an eviction is under way, or the key waits or is refused. */
    private boolean makeRoom(Key key, Rank rank) {
        List<Key> neighbours = neighbours(key);
        if (neighbours.stream().anyMatch(neighbour -> neighbour.retiring)) {
            return false;
        }
        if (key.noRoom != null) {
            relieve(key, key.noRoom, rank);
            return false;
        }
        long hostBytes = key.footprint.hostBytes();
        long excess = budget.excess(key.circuit, hostBytes);
        if (excess > 0) {
            if (gain(neighbours) < excess) {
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

    /** Nothing is evicted unless that can be enough. */
    private void relieve(Key key, Event.NoRoom noRoom, Rank rank) {
        List<Key> evictable = evictable(key, rank);
        if (gain(evictable) >= noRoom.shortfall()) {
            evictOne(evictable, _ -> true);
        } else if (noRoom.isTransient()) {
            key.shortAt = context.now;
            context.emit(new Command.Warn("%s is waiting for memory on %s: %s"
                    .formatted(key.circuit.id, key.card, noRoom.failure().message())));
        } else if (gain(neighbours(key)) < noRoom.shortfall()) {
            refuse(key, noRoom.failure());
        }
    }

    private List<Key> evictable(Key key, Rank rank) {
        return neighbours(key).stream()
                .filter(other -> budget.evictable(other.circuit, rank))
                .toList();
    }

    private static long gain(List<Key> keys) {
        return keys.stream().mapToLong(key -> key.footprint.deviceBytes()).sum();
    }

    /** The other keys whose eviction would free memory on the same card. */
    private List<Key> neighbours(Key key) {
        return circuits.keys().stream()
                .filter(other -> other != key && other.card == key.card && !other.circuit.policy.urgent())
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
