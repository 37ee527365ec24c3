package cuzk4j.groth16.cpu;

import com.sun.management.OperatingSystemMXBean;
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
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Proves and sets up on the host's processors. It keeps whole keys in host memory. Each task brings its own scratch, so
 * the lanes need no management.
 */
public final class CpuBackend implements Backend {
    static final String NAME = "The CPU back end";

    private final CpuThreads threads;
    private final long totalBytes;
    private final List<HostBases> loaded = new CopyOnWriteArrayList<>();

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
        requireRoom(HostBases.bytes(circuit) + scratchBytes(circuit));
        return new Footprint(0, HostBases.bytes(circuit));
    }

    @Override
    public Task<ProvingKey> load(Circuit circuit, SrsSource source, Lane lane) {
        requireRoom(HostBases.bytes(circuit) + scratchBytes(circuit));
        return new CpuTask<>(threads, scratch -> switch (source) {
            case BaseFile file -> {
                HostBases bases = reserve(circuit);
                yield loading(circuit, bases, bases.read(file), file::verifyingKey);
            }
            case SeededSrs(Trapdoor trapdoor, boolean _) -> {
                CpuSetup setup = new CpuSetup(circuit, trapdoor, HostBases.QUERIES, scratch);
                HostBases bases = reserve(circuit);
                yield loading(circuit, bases, setup.phases(bases::put), setup::verifyingKey);
            }
        });
    }

    @Override
    public Task<VerifyingKey> setup(Circuit circuit, Trapdoor trapdoor, PointSink sink) {
        requireRoom(scratchBytes(circuit));
        return new CpuTask<>(threads, scratch -> {
            CpuSetup setup = new CpuSetup(circuit, trapdoor, List.of(Query.values()), scratch);
            List<Phase> phases = setup.phases((query, first, points) -> {
                query.group().serializeAll(points);
                synchronized (setup) {
                    sink.accept(query, first, points);
                }
            });
            return new Plan<>(phases, setup::verifyingKey);
        });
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

    private Plan<ProvingKey> loading(Circuit circuit, HostBases bases, List<Phase> phases, Supplier<VerifyingKey> key) {
        return new Plan<>(phases, () -> new CpuKey(threads, circuit, key.get(), bases), bases::close);
    }

    private HostBases reserve(Circuit circuit) {
        HostBases bases = new HostBases(circuit);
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
            throw new InsufficientMemoryException(NAME, bytes, available);
        }
    }

    /** The quotient's vectors, which are more than any other task takes. */
    private static long scratchBytes(Circuit circuit) {
        return ((long) CpuQuotient.VECTORS * Fr.BYTES) << circuit.logDomain();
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
