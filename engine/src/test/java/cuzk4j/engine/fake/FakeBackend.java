package cuzk4j.engine.fake;

import cuzk4j.engine.fake.FakeCard.Work;
import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.UnsatisfiedException;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.PointSink;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Evaluator;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The back end behind a {@link FakeCard}. It throws {@link IllegalStateException} at any breach of the contract. */
final class FakeBackend implements Backend {
    /** Every real circuit is far larger than the known-answer test. */
    private static final int SMALLEST_REAL_CIRCUIT = 10_000;

    private final FakeCard card;
    private final Thread owner = Thread.currentThread();
    private final Set<Lane> occupied = EnumSet.noneOf(Lane.class);

    FakeBackend(FakeCard card) {
        this.card = card;
        requireRoom();
        card.open = true;
    }

    @Override
    public BackendInfo info() {
        long used = card.deviceBytes();
        return new BackendInfo(
                "fake", card.ordinal, "Fake card", card.capacity, card.capacity - used, used, card.busyNanos.get());
    }

    @Override
    public Footprint plan(Circuit circuit, SrsSource source, Lane lane) {
        requireOwner();
        if (lane == Lane.BULK) {
            requireRoom();
            if (card.streamedBytes > 0 && source instanceof BaseFile) {
                return new Footprint(0, 0, card.streamedBytes);
            }
        }
        Footprint whole = lane == Lane.BULK ? card.bulkKey : new Footprint(0, 0);
        long free = card.capacity - card.deviceBytes();
        long overflow = Math.max(0, whole.deviceBytes() - free);
        if (overflow > 0 && !card.streams) {
            InsufficientMemoryException full =
                    new InsufficientMemoryException("The back end", whole.deviceBytes(), free);
            throw whole.deviceBytes() <= card.capacity ? full.besideOtherKeys() : full;
        }
        return new Footprint(whole.deviceBytes() - overflow, whole.hostBytes() + overflow);
    }

    @Override
    public Task<ProvingKey> load(Circuit circuit, SrsSource source, Lane lane) {
        Key key = new Key(circuit, source, lane);
        boolean exclusive = source instanceof SeededSrs;
        if (exclusive) {
            occupy(lane);
        }
        key.note(Work.LOAD, 0);
        card.deviceBytes.addAndGet(key.footprint.deviceBytes());
        AtomicBoolean handedOver = new AtomicBoolean();
        return new FakeTask<>(
                "load",
                key.real ? card.loadTime : Duration.ZERO,
                () -> key.mayAdvance(card.loadFaults, card.loadsHeld && lane == Lane.BULK),
                () -> card.loadsStalled && lane == Lane.BULK,
                () -> {
                    handedOver.set(true);
                    return key;
                },
                () -> {
                    if (exclusive) {
                        occupied.remove(lane);
                    }
                    if (!handedOver.get()) {
                        key.close();
                    }
                });
    }

    @Override
    public void place(PlacementHints hints) {
        requireOwner();
        card.hints = hints;
    }

    @Override
    public Task<VerifyingKey> setup(Circuit circuit, Trapdoor trapdoor, PointSink sink) {
        throw new UnsupportedOperationException("a fake card has no bases to write");
    }

    @Override
    public Task<KeyForm> setupPrepared(Circuit circuit, Trapdoor trapdoor, PointSink sink) {
        throw new UnsupportedOperationException("a fake card has no bases to write");
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // The arena closes with the memory.
    public HostMemory allocateHost(long bytes) {
        if (takeOne(card.failingAllocations)) {
            throw new InsufficientMemoryException("The host", bytes, 0);
        }
        Arena arena = Arena.ofShared();
        MemorySegment memory = arena.allocate(bytes, Long.BYTES);
        card.hostBytes.addAndGet(bytes);
        return new HostMemory() {
            @Override
            public MemorySegment segment() {
                return memory;
            }

            @Override
            public void close() {
                arena.close();
                card.hostBytes.addAndGet(-bytes);
            }
        };
    }

    @Override
    public void trim() {
        requireOwner();
        card.trims.incrementAndGet();
    }

    @Override
    public void close() {
        requireOwner();
        card.open = false;
    }

    private static boolean takeOne(AtomicInteger count) {
        return count.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    }

    private void requireRoom() {
        if (card.crowded) {
            throw new InsufficientMemoryException("The card", card.capacity, 0, true);
        }
    }

    private void occupy(Lane lane) {
        requireOwner();
        if (!occupied.add(lane)) {
            throw new IllegalStateException("two tasks in the lane " + lane);
        }
    }

    private void requireOwner() {
        if (!Thread.currentThread().equals(owner)) {
            throw new IllegalStateException("called off the card's thread");
        }
    }

    private final class Key implements ProvingKey {
        private final Circuit circuit;
        private final SrsSource source;
        private final Lane lane;
        private final Footprint footprint;
        private final Forger forger;
        private final VerifyingKey verifyingKey;
        private final boolean real;
        private final boolean damaged;
        private int tasks;
        private boolean closed;

        Key(Circuit circuit, SrsSource source, Lane lane) {
            this.circuit = circuit;
            this.source = source;
            this.lane = lane;
            footprint = plan(circuit, source, lane);
            forger = source instanceof SeededSrs seeded ? new Forger(seeded.trapdoor()) : FakeParameters.FORGER;
            verifyingKey = forger.verifyingKey(circuit);
            real = circuit.rows() >= SMALLEST_REAL_CIRCUIT;
            damaged = source instanceof BaseFile file && FakeParameters.damaged(file);
        }

        @Override
        public Circuit circuit() {
            return circuit;
        }

        @Override
        public VerifyingKey verifyingKey() {
            return verifyingKey;
        }

        @Override
        public KeyForm form() {
            return source.prepared() ? Forger.preparedForm(circuit, source.format()) : KeyForm.PLAIN;
        }

        @Override
        public Optional<RuntimeException> moveFailure() {
            return lane == Lane.BULK ? Optional.ofNullable(card.moveFaults.poll()) : Optional.empty();
        }

        @Override
        public Footprint footprint() {
            PlacementHints placement = card.hints;
            long pinned =
                    placement.usageOf(circuit).pinned() ? Math.min(footprint.fileBytes(), placement.hostBytes()) : 0;
            return new Footprint(
                    footprint.deviceBytes(), footprint.hostBytes() + pinned, footprint.fileBytes() - pinned);
        }

        @Override
        public Task<G1> quotient(Witness witness) {
            requireOwn(List.of(witness));
            note(Work.QUOTIENT, 1);
            return pass("msm-h", card.quotientTime, List.of(witness), () -> {
                if (real && card.spoilsWitnesses) {
                    witness.set(1, witness.value(1).add(Fr.ONE));
                    throw new UnsatisfiedException(
                            new Evaluator(witness).firstUnsatisfied().orElseThrow());
                }
                if (real && !card.quotientFaults.isEmpty()) {
                    throw card.quotientFaults.remove();
                }
                boolean wrong = card.alwaysWrong || damaged || misreads() || (real && takeOne(card.wrongQuotients));
                return wrong ? G1.GENERATOR : forger.quotient(witness, source.format());
            });
        }

        @Override
        public Task<List<WitnessSums>> sums(List<Witness> group) {
            requireOwn(group);
            note(Work.SUMS, group.size());
            return pass(
                    "msm-bits",
                    card.sumsTime,
                    group,
                    () -> group.stream()
                            .map(witness -> forger.sums(witness, source.format()))
                            .toList());
        }

        @Override
        public boolean followsWitness() {
            return true;
        }

        @Override
        public int maxGroup() {
            return readsFile() ? 40 : 16;
        }

        @Override
        public void close() {
            requireOwner();
            if (closed || tasks > 0) {
                throw new IllegalStateException("a key was closed twice, or with a task open");
            }
            closed = true;
            card.deviceBytes.addAndGet(-footprint.deviceBytes());
        }

        private boolean readsFile() {
            return footprint().fileBytes() > 0;
        }

        /** Like a real pass, it does not notice that its file has changed, and computes with what it finds. */
        private boolean misreads() {
            try {
                if (readsFile() && source instanceof BaseFile file) {
                    file.requireUnchanged();
                }
                return false;
            } catch (ParameterException changed) {
                return true;
            }
        }

        private void requireOwn(List<Witness> group) {
            if (group.isEmpty()
                    || group.size() > maxGroup()
                    || group.stream().anyMatch(witness -> !witness.circuit().equals(circuit))) {
                throw new IllegalArgumentException("a group of " + group.size() + ", or another circuit's witness");
            }
        }

        private <T> Task<T> pass(String stage, Duration duration, List<Witness> group, Supplier<T> outcome) {
            if (closed) {
                throw new IllegalStateException("a task of a closed key");
            }
            occupy(lane);
            tasks++;
            long start = System.nanoTime();
            return new FakeTask<>(
                    stage,
                    real ? duration : Duration.ZERO,
                    () -> mayAdvance(card.passFaults, card.heldLanes.contains(lane)) && areWritten(group),
                    () -> card.diskStalled && readsFile(),
                    outcome,
                    () -> {
                        requireOwner();
                        occupied.remove(lane);
                        tasks--;
                        card.busyNanos.addAndGet(real ? System.nanoTime() - start : 0);
                    });
        }

        private boolean areWritten(List<Witness> group) {
            return group.stream().allMatch(witness -> witness.watermark().await(circuit.variables(), Duration.ZERO));
        }

        private boolean mayAdvance(Queue<RuntimeException> faults, boolean held) {
            requireOwner();
            while (card.frozen) {
                LockSupport.parkNanos(2_000_000);
            }

            RuntimeException fault = real ? faults.poll() : null;
            if (fault != null) {
                throw fault;
            }
            return !(real && held);
        }

        private void note(Work work, int witnesses) {
            if (real) {
                card.begun.add(new FakeCard.Begun(work, lane, circuit.rows(), witnesses));
            }
        }
    }
}
