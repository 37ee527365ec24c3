package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/** Plays a card, and fails the test at any command that a real one could not obey. */
final class SimulatedCard {
    /** The bulk lane's least scratch, which its keys share. */
    private static final long SCRATCH_BYTES = 1792 * Physics.MIB;

    /** What each bulk key keeps on the card, wherever its bases are. */
    private static final long TABLE_BYTES = 256 * Physics.MIB;

    /** A card of this size has room for one bulk key, but not for two. */
    static final long ONE_KEY_BYTES = SCRATCH_BYTES + TABLE_BYTES;

    private static final Failure FULL = new Failure(Cause.MEMORY, "the card is full");

    static final class LoadedKey {
        final CircuitId circuit;
        Footprint footprint = new Footprint(0, 0);
        boolean admitted;
        boolean ready;
        boolean prepared;

        /** Whether its file was damaged when it was opened. */
        boolean damaged;

        LoadedKey(CircuitId circuit) {
            this.circuit = circuit;
        }

        Lane lane() {
            return KindPolicy.of(circuit.kind()).lane();
        }
    }

    /** A pass that was begun, for tests to look at. */
    record Begun(long at, Stage stage, List<String> jobs) {}

    final int index;
    final Set<ProofKind> kinds;
    final Map<Long, LoadedKey> keys = new LinkedHashMap<>();
    final List<Begun> begun = new ArrayList<>();
    final List<CircuitId> loads = new ArrayList<>();
    /** How its next quotients end. */
    final Queue<Failure> quotientFailures = new ArrayDeque<>();

    long capacity = 70 * Physics.GIB;
    long busyNanos;
    int trims;

    /** Its passes are wrong; whether its known-answer test shows that is the next switch. */
    boolean wrong;

    boolean failsItsTest;
    boolean disabled;

    /** Another program holds all of its memory that is free. */
    boolean crowded;

    /** How often a loaded key has lost bases from the card or the host, by kind. */
    final Map<ProofKind, Integer> demotions = new EnumMap<>(ProofKind.class);

    private PlacementPolicy.Hints hints = new PlacementPolicy.Hints(Map.of(), 0);

    private final Agenda agenda;
    private final Physics physics;
    private final SimulatedHost host;
    private final Consumer<Event> events;
    private final Map<Lane, Command.Run> passes = new EnumMap<>(Lane.class);

    /** Until when loads from a seed keep passes out of each lane. */
    private final Map<Lane, Long> takenUntil = new EnumMap<>(Lane.class);

    SimulatedCard(
            int index,
            Set<ProofKind> kinds,
            Agenda agenda,
            Physics physics,
            SimulatedHost host,
            Consumer<Event> events) {
        this.index = index;
        this.kinds = kinds;
        this.agenda = agenda;
        this.physics = physics;
        this.host = host;
        this.events = events;
    }

    void accept(Command.ForCard command) {
        assertFalse(disabled && !(command instanceof Command.Enable), "a command for a card that is out");
        switch (command) {
            case Command.Load load -> open(load);
            case Command.Unload(int _, long id) -> unload(id);
            case Command.Run run -> run(run);
            case Command.Abandon(int _, long pass) -> later(20, () -> abandon(pass));
            case Command.Place place -> {
                hints = place.hints();
                place();
            }
            case Command.Trim _ -> trims++;
            case Command.SelfTest _ -> {
                if (failsItsTest) {
                    later(1, () -> events.accept(new Event.CardLost(index, "its known answer is wrong")));
                }
            }
            case Command.Enable _ ->
                later(300, () -> {
                    disabled = failsItsTest;
                    if (disabled) {
                        events.accept(new Event.CardLost(index, "its known answer is wrong"));
                        events.accept(new Event.CardQuiesced(index));
                    } else {
                        events.accept(new Event.CardEnabled(index));
                    }
                });
            case Command.Disable _ -> {
                disabled = true;
                List<SimulatedHost.Memory> reading = passes.values().stream()
                        .flatMap(run -> run.members().stream())
                        .map(member -> host.buffer(member.buffer()))
                        .toList();
                reading.forEach(memory -> memory.quarantined = true);
                passes.clear();
                later(5000, () -> {
                    reading.forEach(memory -> memory.readers--);
                    events.accept(new Event.CardQuiesced(index));
                });
                takenUntil.clear();
                keys.clear();
            }
        }
    }

    private LoadedKey key(long id) {
        return requireNonNull(keys.get(id), "a command for a key that is not there");
    }

    private void later(int millis, Runnable action) {
        agenda.finish(physics.nanos(millis), action);
    }

    void checkMemory() {
        assertTrue(neededBytes() == SCRATCH_BYTES || neededBytes() <= capacity, "the card is overfull");
    }

    private void open(Command.Load load) {
        assertTrue(kinds.contains(load.circuit().kind()), "a kind that this card may not serve");
        LoadedKey key = keys.computeIfAbsent(load.key(), _ -> new LoadedKey(load.circuit()));
        assertFalse(key.admitted, "a load is begun twice");
        key.prepared =
                physics.preparedFiles.contains(key.circuit) && !physics.suspendedPreparedFiles.contains(key.circuit);
        key.damaged = physics.damagedFiles.contains(key.circuit)
                || (key.prepared && physics.damagedPreparedFiles.contains(key.circuit));
        later(30, () -> {
            if (keys.containsKey(load.key())) {
                admit(load, key);
            }
        });
    }

    /** What the bulk lane's keys cannot do without. The urgent lane's memory is reserved elsewhere. */
    private long neededBytes() {
        return SCRATCH_BYTES
                + keys.values().stream()
                        .filter(key -> key.admitted && key.lane() == Lane.BULK)
                        .mapToLong(key -> TABLE_BYTES + (physics.fromFiles ? 0 : key.footprint.deviceBytes()))
                        .sum();
    }

    private void admit(Command.Load load, LoadedKey key) {
        long id = load.key();
        long bytes = Physics.cost(key.circuit.kind()).keyBytes();
        long room = key.lane() == Lane.URGENT ? bytes : capacity - neededBytes() - TABLE_BYTES;
        Footprint needed = physics.fromFiles
                ? new Footprint(0, 0, bytes)
                : new Footprint(Math.min(bytes, room), Math.max(0, bytes - room));
        if (physics.arrivingFiles.contains(key.circuit)) {
            events.accept(new Event.KeyFailed(id, SimulatedHost.ARRIVING));
        } else if (key.lane() == Lane.BULK && capacity < ONE_KEY_BYTES) {
            events.accept(new Event.KeyFailed(id, FULL));
        } else if (key.lane() == Lane.BULK && crowded) {
            events.accept(new Event.NoRoom(id, FULL, false));
        } else if (room < 0) {
            events.accept(new Event.NoRoom(id, FULL, true));
        } else if (needed.hostBytes() > load.hostBytes()) {
            events.accept(new Event.NeedsHostMemory(id, needed.hostBytes()));
        } else {
            key.admitted = true;
            key.footprint = needed;
            loads.add(key.circuit);
            events.accept(new Event.Loading(id, needed, key.prepared ? KeyFormat.NEWEST : KeyFormat.PLAIN));
            place();
            agenda.finish(loadNanos(key), () -> {
                if (keys.containsKey(id)) {
                    finishLoad(id, key);
                }
            });
        }
    }

    private long loadNanos(LoadedKey key) {
        if (physics.fromFiles) {
            return physics.nanos(100) + readNanos(key.footprint.deviceBytes() + key.footprint.hostBytes());
        }
        long nanos =
                laneWait(key) + physics.nanos(Physics.cost(key.circuit.kind()).loadMillis());
        takenUntil.put(key.lane(), agenda.now() + nanos);
        return nanos;
    }

    private long laneWait(LoadedKey key) {
        return Math.max(0, takenUntil.getOrDefault(key.lane(), 0L) - agenda.now());
    }

    private Event anyLackOfRoom(long key) {
        int sort = physics.random.nextInt(3);
        return sort == 2 ? new Event.KeyFailed(key, FULL) : new Event.NoRoom(key, FULL, sort == 0);
    }

    /** Gives the card, and then the host, to the circuits that run most. All cards divide the host in the same way.
     * As in the real planner, bases leave room for the tables of all three bulk circuits. */
    private void place() {
        if (!physics.fromFiles) {
            return;
        }
        long card = Math.max(0, capacity - SCRATCH_BYTES - 3 * TABLE_BYTES);
        long pinnable = hints.hostBytes();
        List<Map.Entry<CircuitId, PlacementHints.Usage>> order = hints.usage().entrySet().stream()
                .sorted(Comparator.comparingDouble(entry -> -entry.getValue().quotients()))
                .toList();
        for (Map.Entry<CircuitId, PlacementHints.Usage> entry : order) {
            long bytes = Physics.cost(entry.getKey().kind()).keyBytes();
            long share = entry.getValue().pinned() ? Math.min(bytes, pinnable) : 0;
            pinnable -= share;
            for (Map.Entry<Long, LoadedKey> key : keys.entrySet()) {
                if (key.getValue().circuit.equals(entry.getKey()) && key.getValue().admitted) {
                    long onCard = Math.min(bytes, card);
                    long onHost = Math.min(bytes - onCard, share);
                    card -= onCard;
                    share -= onHost;
                    move(key.getKey(), key.getValue(), new Footprint(onCard, onHost, bytes - onCard - onHost));
                }
            }
        }
    }

    private void move(long id, LoadedKey key, Footprint to) {
        Footprint from = key.footprint;
        key.footprint = to;
        if (key.ready && !to.equals(from)) {
            if (to.deviceBytes() < from.deviceBytes() || to.fileBytes() > from.fileBytes()) {
                demotions.merge(key.circuit.kind(), 1, Integer::sum);
            }
            agenda.finish(1, () -> events.accept(new Event.Placed(id, key.footprint, maxGroup(key))));
        }
    }

    private static int maxGroup(LoadedKey key) {
        return key.footprint.fileBytes() > 0 ? 40 : 16;
    }

    private long readNanos(long bytes) {
        return (long) (1e9 * bytes / physics.diskBytesPerSecond);
    }

    private void finishLoad(long id, LoadedKey key) {
        if (physics.fault()) {
            key.footprint = new Footprint(0, 0);
            key.admitted = false;
            events.accept(
                    physics.random.nextBoolean()
                            ? anyLackOfRoom(id)
                            : new Event.KeyFailed(id, new Failure(Cause.PARAMETERS, "a read error")));
        } else {
            key.ready = true;
            events.accept(new Event.Loaded(id, key.footprint, maxGroup(key), physics.cardsFollowWitness));
        }
    }

    private void unload(long id) {
        assertTrue(passes.values().stream().noneMatch(run -> run.key() == id), "a key in use is unloaded");

        requireNonNull(keys.remove(id));
        place();
        later(50, () -> events.accept(new Event.Unloaded(id)));
    }

    private void run(Command.Run run) {
        LoadedKey key = key(run.key());
        assertTrue(key.ready, "a pass on a key that is not loaded");
        assertNull(passes.put(key.lane(), run), "two passes in one lane");
        assertTrue(run.members().size() <= (run.stage() == Stage.SUMS ? (physics.fromFiles ? 40 : 16) : 1));

        for (Command.Member member : run.members()) {
            SimulatedHost.Memory memory = host.buffer(member.buffer());
            boolean follows = physics.cardsFollowWitness && run.stage() == Stage.SUMS && memory.underWay;
            assertFalse(memory.writing && !follows, "a pass on an unfinished witness");
            memory.readers++;
        }
        List<String> jobs = run.members().stream()
                .map(member -> host.job(member.job()).digest())
                .toList();
        begun.add(new Begun(agenda.now(), run.stage(), jobs));
        Physics.Cost cost = Physics.cost(key.circuit.kind());
        long inFile = key.footprint.fileBytes();
        long forSums = Math.min(inFile, Math.max(0, cost.keyBytes() - Physics.QUOTIENT_BYTES));
        long nanos = run.stage() == Stage.SUMS
                ? Math.max(physics.nanos(cost.sumsMillis()), readNanos(forSums))
                : Math.max(physics.nanos(cost.quotientMillis()), readNanos(inFile - forSums));
        long wait = laneWait(key);
        Runnable end = () -> {
            if (leave(run)) {
                busyNanos += nanos;
                events.accept(outcome(run, key));
            }
        };
        SimulatedHost.Memory first = host.buffer(run.members().getFirst().buffer());
        if (first.writing) {
            long earliest = agenda.now() + wait + nanos;
            first.whenWritten.add(() -> agenda.finish(Math.max(1, earliest - agenda.now()), end));
        } else {
            agenda.finish(wait + nanos, end);
        }
    }

    private Event outcome(Command.Run run, LoadedKey key) {
        String first = host.buffer(run.members().getFirst().buffer()).witness;
        if (run.stage() == Stage.QUOTIENT && first.startsWith(SimulatedHost.UNSATISFIED)) {
            return new Event.PassFailed(run.pass(), new Failure(Cause.INPUT, "row 7"));
        }
        if (run.stage() == Stage.QUOTIENT && !quotientFailures.isEmpty()) {
            return new Event.PassFailed(run.pass(), quotientFailures.remove());
        }
        if (physics.fault()) {
            return new Event.PassFailed(run.pass(), new Failure(Cause.CARD, "a launch failed"));
        }
        if (key.footprint.fileBytes() > 0 && (physics.missingFiles.contains(key.circuit) || physics.fault())) {
            return new Event.PassFailed(run.pass(), new Failure(Cause.PARAMETERS, "the file cannot be read"));
        }
        boolean spoiled = wrong || key.damaged || physics.fault();
        for (Command.Member member : run.members()) {
            host.answers.put(
                    new SimulatedHost.Half(run.pass(), member.job(), member.partition()),
                    new SimulatedHost.Answer(index, host.buffer(member.buffer()).witness, key.prepared, spoiled));
        }
        return new Event.PassEnded(run.pass(), Map.of());
    }

    private void abandon(long pass) {
        for (Command.Run run : List.copyOf(passes.values())) {
            if (run.pass() == pass && leave(run)) {
                events.accept(new Event.PassFailed(pass, new Failure(Cause.CANCELLED, "abandoned")));
            }
        }
    }

    private boolean leave(Command.Run run) {
        boolean running = passes.values().remove(run);
        if (running) {
            run.members().forEach(member -> host.buffer(member.buffer()).readers--);
        }
        return running;
    }
}
