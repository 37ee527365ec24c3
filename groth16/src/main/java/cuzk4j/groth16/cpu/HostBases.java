package cuzk4j.groth16.cpu;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.r1cs.Circuit;
import cuzk4j.support.ReadThrottle;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The bases that proving needs, decoded in host memory. */
final class HostBases implements AutoCloseable {
    private static final int POINTS_PER_READ = 4096;

    private final Circuit circuit;
    private final boolean prepared;
    private final Arena arena = Arena.ofShared();
    private final Map<Query, MemorySegment> arrays = new EnumMap<>(Query.class);

    HostBases(Circuit circuit, boolean prepared) {
        this.prepared = prepared;
        this.circuit = circuit;
        MemorySegment all = LazyMemory.allocate(Query.provingBytes(circuit, prepared), arena);
        long offset = 0;
        for (Query query : Query.PROVING) {
            arrays.put(query, all.asSlice(offset, query.bytes(circuit, prepared)));
            offset += query.bytes(circuit, prepared);
        }
    }

    MemorySegment of(Query query) {
        return Objects.requireNonNull(arrays.get(query));
    }

    /** The phases that fill the arrays from a file, and check that each point is on the curve. */
    List<Phase> read(BaseFile file, ReadThrottle throttle) {
        return Query.PROVING.stream()
                .map(query -> Phase.ranges(
                        TaskStage.LOAD,
                        query.size(circuit, prepared),
                        POINTS_PER_READ,
                        query.pointBytes(),
                        (from, to) -> {
                            throttle.acquire((long) (to - from) * query.pointBytes(), () -> false);
                            read(file, query, from, to - from);
                        }))
                .toList();
    }

    /** Takes decoded points from a set-up. */
    void put(Query query, long first, MemorySegment points) {
        of(query).asSlice(first * query.pointBytes()).copyFrom(points);
    }

    /** The memory held, which is none once closed. Any thread may ask. */
    long heldBytes() {
        return isOpen() ? Query.provingBytes(circuit, prepared) : 0;
    }

    boolean isOpen() {
        return arena.scope().isAlive();
    }

    @Override
    public void close() {
        if (isOpen()) {
            arena.close();
        }
    }

    private void read(BaseFile file, Query query, long first, long count) {
        MemorySegment points = of(query).asSlice(first * query.pointBytes(), count * query.pointBytes());
        file.read(query, first, count, points);
        query.group().deserializeAll(points).ifPresent(index -> {
            throw file.damagedAt(query, first + index);
        });
    }
}
