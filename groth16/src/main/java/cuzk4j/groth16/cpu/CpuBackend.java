package cuzk4j.groth16.cpu;

import com.sun.management.OperatingSystemMXBean;
import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.cpu.CpuTask.Plan;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.PointSink;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.support.ReadThrottle;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * Proves and sets up on the host's processors. It keeps whole keys in host memory. Each task brings its own scratch.
 */
public final class CpuBackend implements Backend {
    static final String NAME = "The CPU back end";

    private final CpuThreads threads;
    private final CpuLane bulk = new CpuLane(Lane.BULK);
    private final CpuLane urgent = new CpuLane(Lane.URGENT);
    private final long totalBytes;
    private final List<HostBases> loaded = new CopyOnWriteArrayList<>();
    private ReadThrottle throttle = ReadThrottle.UNLIMITED;

    public CpuBackend(Workers workers) {
        this(workers, host().getTotalMemorySize());
    }

    CpuBackend(Workers workers, long totalBytes) {
        this.threads = new CpuThreads(workers);
        this.totalBytes = totalBytes;
    }

    static long freeHostBytes() {
        return host().getFreeMemorySize();
    }

    @Override
    public BackendInfo info() {
        long held = heldBytes();
        String name = "CPU, " + CpuThreads.COUNT + (CpuThreads.COUNT == 1 ? " thread" : " threads");
        return new BackendInfo("cpu", 0, name, totalBytes, totalBytes - held, held, threads.busyNanos());
    }

    @Override
    public Footprint plan(Circuit circuit, SrsSource source, Lane lane) {
        long bases = Query.provingBytes(circuit, source.prepared());
        requireRoom(bases + scratchBytes(circuit, vectors(source)));
        return new Footprint(0, bases);
    }

    @Override
    public Task<ProvingKey> load(Circuit circuit, SrsSource source, Lane lane) {
        plan(circuit, source, lane);
        CpuLane own = lane == Lane.BULK ? bulk : urgent;
        return new CpuTask<>(
                threads, source instanceof BaseFile ? CpuLane.unshared() : own, scratch -> switch (source) {
                    case BaseFile file -> {
                        HostBases bases = reserve(circuit, source);
                        yield new Plan<>(
                                bases.read(file, throttle),
                                () -> new CpuKey(threads, own, circuit, file.verifyingKey(), file.form(), bases),
                                bases::close);
                    }
                    case SeededSrs seeded -> {
                        CpuSetup setup = new CpuSetup(circuit, seeded, Query.PROVING, scratch);
                        HostBases bases = reserve(circuit, source);
                        yield new Plan<>(
                                setup.phases(bases::put),
                                () -> new CpuKey(threads, own, circuit, setup.verifyingKey(), setup.form(), bases),
                                bases::close);
                    }
                });
    }

    @Override
    public void throttleReads(ReadThrottle shared) {
        throttle = shared;
    }

    @Override
    public Task<VerifyingKey> setup(Circuit circuit, Trapdoor trapdoor, PointSink sink) {
        return deliver(circuit, new SeededSrs(trapdoor), List.of(Query.values()), sink, CpuSetup::verifyingKey);
    }

    @Override
    public Task<KeyForm> setupPrepared(Circuit circuit, Trapdoor trapdoor, PointSink sink) {
        return deliver(circuit, new SeededSrs(trapdoor, true), Query.PREPARED, sink, CpuSetup::form);
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
    public HostMemory allocateHost(long bytes) {
        Arena arena = Arena.ofShared();
        return new PlainMemory(LazyMemory.allocate(bytes, arena), arena);
    }

    @Override
    public void trim() {
        // No scratch outlives its task.
    }

    @Override
    public void close() {
        loaded.forEach(HostBases::close);
    }

    private <T> Task<T> deliver(
            Circuit circuit, SeededSrs source, List<Query> queries, PointSink sink, Function<CpuSetup, T> result) {
        requireRoom(scratchBytes(circuit, vectors(source)));
        return new CpuTask<>(threads, bulk, scratch -> {
            CpuSetup setup = new CpuSetup(circuit, source, queries, scratch);
            List<Phase> phases = setup.phases((query, first, points) -> {
                query.group().serializeAll(points);
                synchronized (setup) {
                    sink.accept(query, first, points);
                }
            });
            return new Plan<>(phases, () -> result.apply(setup));
        });
    }

    private HostBases reserve(Circuit circuit, SrsSource source) {
        HostBases bases = new HostBases(circuit, source.prepared());
        loaded.removeIf(old -> !old.isOpen());
        loaded.add(bases);
        return bases;
    }

    private long heldBytes() {
        return loaded.stream().mapToLong(HostBases::heldBytes).sum();
    }

    private void requireRoom(long bytes) {
        long available = totalBytes - heldBytes();
        if (bytes > available) {
            InsufficientMemoryException full = new InsufficientMemoryException(NAME, bytes, available);
            throw bytes <= totalBytes ? full.besideOtherKeys() : full;
        }
    }

    /** The quotient's vectors are more than any other task takes, but for deriving a prepared key from a seed. */
    private static int vectors(SrsSource source) {
        return CpuQuotient.VECTORS + (source instanceof SeededSrs && source.prepared() ? PreparedScalars.VECTORS : 0);
    }

    private static long scratchBytes(Circuit circuit, int vectors) {
        return ((long) vectors * Fr.BYTES) << circuit.logDomain();
    }

    private static OperatingSystemMXBean host() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    }

    private record PlainMemory(MemorySegment segment, Arena arena) implements HostMemory {
        @Override
        public void close() {
            arena.close();
        }
    }
}
