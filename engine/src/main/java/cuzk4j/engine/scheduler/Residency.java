package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Rank;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.scheduler.Key.Obstacle;
import cuzk4j.support.Units;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Decides which keys exist: it loads those that the queue needs, and unloads the rest. Where their bases are is the back end's business. */
record Residency(Context context, WorkQueue queue, Circuits circuits, Budget budget, Witnesses witnesses) {
    /** How long a card that failed to load a key gets none of that circuit's jobs, if other cards can take them. */
    private static final Duration FAILURE_LIFETIME = Duration.ofMinutes(1);

    /** How often a key that waits for other processes asks its card again. */
    private static final Duration SHORTAGE_PERIOD = Duration.ofSeconds(1);

    /** Bases move slab by slab, so the log waits until they have stayed for this long. */
    private static final Duration SETTLED = Duration.ofSeconds(5);

    /**
     * Takes the next step toward having the entry's key on a card.
     *
     * @param mayTakeMemory false while an entry ahead of this one waits for memory
     * @return whether memory is being freed for it, which the entries behind it must then leave alone
     */
    boolean provide(QueueEntry entry, ScheduledCard card, boolean mayTakeMemory) {
        Key key = entry.activeKey(card);
        if (key == null) {
            return mayTakeMemory && create(entry, card);
        }
        if (key.state() == Key.State.WAITING_FOR_MEMORY && mayTakeMemory) {
            findMemory(key, entry.rank);
        }
        return key.waitsFor(Obstacle.HOST_BUDGET) || key.waitsFor(Obstacle.OTHER_KEYS);
    }

    /** Unloads what is retiring and no longer in use, and what nobody waits for any more. */
    void unloadRetired() {
        for (Key key : circuits.keys()) {
            if (!key.onCard() && !queue.hasWorkFor(key.circuit)) {
                key.retire();
            }
            if (key.state() == Key.State.RETIRING && !key.inUse()) {
                key.unload();
                context.emit(new Command.Unload(key.card.index, key.id));
            } else if (key.state() == Key.State.FAILED
                    && (key.failure() == null || context.elapsed(FAILURE_LIFETIME, key.since()))) {
                key.circuit.keys.remove(key);
            }
        }
    }

    /** Logs the moves of bases, and gives back the memory of cards that have long been idle. */
    void tick() {
        Duration idle = context.config.get(Setting.RELEASE_CARD_AFTER);
        boolean release = idle.isPositive() && !queue.hasBulkWork();
        for (Key key : circuits.keys()) {
            if (key.state() != Key.State.READY) {
                continue;
            }
            if (key.movedAt != Job.NEVER && context.elapsed(SETTLED, key.movedAt)) {
                announce(key);
            }
            if (release && !key.circuit.policy.urgent() && context.elapsed(idle, key.card.bulk.lastBusy)) {
                key.retire();
            }
        }
    }

    void loading(Event.Loading event) {
        active(event.key()).ifPresent(key -> {
            if (key.shortage() != null) {
                context.inform("%s has room for %s again".formatted(key.card, key.circuit.id));
            }
            key.beginLoad();
            key.format = event.format();
            key.placed = event.footprint();
            key.requiredHostBytes = event.footprint().hostBytes();
            key.movableBytes = event.footprint().fileBytes();
            witnesses.allocateFirst(key);
            // Passes from different formats cannot be joined, so two cards could undo each other's work for ever.
            key.circuit
                    .keysOf(key.generation)
                    .filter(other -> other.onCard() && other.format != key.format)
                    .forEach(Key::retire);
        });
    }

    void loaded(Event.Loaded event) {
        active(event.key()).ifPresent(key -> {
            key.loaded();
            key.placed = event.footprint();
            key.maxGroup = event.maxGroup();
            key.followsWitness = event.followsWitness();
            key.lastUsed = context.now;
            key.lane().lastBusy = context.now;
            announce(key);
            for (QueueEntry entry : queue.entriesFor(key.circuit, key.generation)) {
                if (entry instanceof Job job) {
                    job.loadNanos = Math.max(job.loadNanos, context.now - Math.max(job.arrivedAt, key.createdAt));
                }
            }
        });
    }

    void placed(Event.Placed event) {
        active(event.key()).filter(key -> key.state() == Key.State.READY).ifPresent(key -> {
            key.placed = event.footprint();
            key.maxGroup = event.maxGroup();
            key.movedAt = context.now;
        });
    }

    void needsHostMemory(Event.NeedsHostMemory event) {
        active(event.key()).ifPresent(key -> {
            Failure tooSmall = budget.tooSmall(key.circuit, hostGrowth(key, event.bytes()));
            key.waitFor(new Key.Wait(Obstacle.HOST_BUDGET, tooSmall, event.bytes()), context.now);
        });
    }

    void noRoom(Event.NoRoom event) {
        active(event.key()).ifPresent(key -> {
            if (!event.fitsAlone() && key.shortage() == null) {
                context.warn("%s is waiting for memory on %s: %s"
                        .formatted(key.circuit.id, key.card, event.failure().message()));
            }
            Obstacle obstacle = event.fitsAlone() ? Obstacle.OTHER_KEYS : Obstacle.OTHER_PROCESSES;
            key.waitFor(new Key.Wait(obstacle, event.failure(), 0), context.now);
        });
    }

    void unloaded(Event.Unloaded event) {
        circuits.key(event.key()).ifPresent(key -> {
            if (key.unloaded()) {
                key.circuit.keys.remove(key);
            }
            circuits.keysOn(key.card).forEach(other -> other.memoryFreed = true);
            if (!key.circuit.policy.urgent() && bulkKeys(key.card).isEmpty() && !queue.hasBulkWork()) {
                context.emit(new Command.Trim(key.card.index));
            }
        });
    }

    void dropCard(ScheduledCard card) {
        circuits.all().forEach(circuit -> circuit.keys.removeIf(key -> key.card == card));
    }

    /** Gives up a key that cannot be loaded. {@link Dispatcher} fails its jobs if no other card can take them. */
    void fail(Key key, Failure failure) {
        key.fail(failure, context.now);
        context.warn("%s cannot load %s: %s".formatted(key.card, key.circuit.id, failure.message()));
    }

    /** Empty for a key that is on its way out, whose events are ignored. */
    Optional<Key> active(long id) {
        return circuits.key(id).filter(Key::active);
    }

    private boolean create(QueueEntry entry, ScheduledCard card) {
        CircuitState circuit = requireNonNull(entry.circuit);
        int generation = entry.generation();
        // Cards share their host copy of the bases, so a load is fresh only after the last of them has let go of it.
        if (circuit.keys.stream()
                .anyMatch(key -> key.leaving() && key.generation <= generation && !key.card.unresponsive)) {
            return false;
        }
        if (!budget.admits(circuit, 0, entry.rank)) {
            return true;
        }
        Key key = new Key(context.nextId(), circuit, card, generation, context.now);
        key.requiredHostBytes = circuit.requiredHostBytes(generation);
        circuit.keys.add(key);
        load(key, entry.rank);
        return false;
    }

    private void findMemory(Key key, Rank rank) {
        Key.Wait wait = requireNonNull(key.waitingFor());
        long growth = hostGrowth(key, wait.hostBytes());
        if (key.memoryFreed || (key.shortage() != null && context.elapsed(SHORTAGE_PERIOD, key.since()))) {
            key.reopen();
            load(key, rank);
        } else if (wait.obstacle() == Obstacle.HOST_BUDGET && budget.excess(key.circuit, growth) <= 0) {
            if (budget.admits(key.circuit, growth, rank)) {
                key.requiredHostBytes = wait.hostBytes();
                key.reopen();
                load(key, rank);
            }
        } else if (wait.obstacle() != Obstacle.OTHER_PROCESSES) {
            // More room on the card also helps a key that is too large for the host's budget.
            evictFor(key, wait.failure(), rank);
        }
    }

    /** One key goes at a time, and the waiting one then asks again. Keys with work ahead of it are waited for. */
    private void evictFor(Key key, Failure otherwise, Rank rank) {
        List<Key> loaded = bulkKeys(key.card);
        if (loaded.stream().anyMatch(Key::leaving)) {
            return;
        }
        List<Key> others =
                loaded.stream().filter(other -> other.circuit != key.circuit).toList();
        if (others.isEmpty()) {
            fail(key, otherwise);
        }
        budget.victim(others.stream().map(other -> other.circuit), rank)
                .ifPresent(victim ->
                        others.stream().filter(other -> other.circuit == victim).forEach(Key::retire));
    }

    /** By how much the circuit's charge grows if this key needs so much host memory. */
    private static long hostGrowth(Key key, long hostBytes) {
        return Math.max(0, hostBytes - key.circuit.requiredHostBytes(key.generation));
    }

    private List<Key> bulkKeys(ScheduledCard card) {
        return circuits.keysOn(card)
                .filter(key -> key.holdsMemory() && !key.circuit.policy.urgent())
                .toList();
    }

    private void load(Key key, Rank rank) {
        context.emit(new Command.Load(key.card.index, key.id, key.circuit.id, key.requiredHostBytes, rank));
    }

    private void announce(Key key) {
        key.movedAt = Job.NEVER;
        context.inform("%s holds the %s key of %s: %s on the card, %s in host memory, %s read from the file"
                .formatted(
                        key.card,
                        key.format.prepared() ? "prepared" : "plain",
                        key.circuit.id,
                        Units.bytes(key.placed.deviceBytes()),
                        Units.bytes(key.placed.hostBytes()),
                        Units.bytes(key.placed.fileBytes())));
    }
}
