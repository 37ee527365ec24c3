package cuzk4j.groth16.params;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Writes a {@code .params} file and its {@code .vk} in bellperson's format. Neither appears under its name before
 * {@link #commit}, so an interrupted set-up leaves nothing that could be mistaken for parameters.
 */
public final class ParameterWriter implements PointSink, AutoCloseable {
    private final Path path;
    private final ParameterLayout layout;
    private final PendingFile file;
    private final AtomicLong pointsLeft;

    /**
     * Begins a file, and makes its directory if need be.
     *
     * @param path ends in {@code .params}
     * @throws ParameterException if it cannot be written, or the disk is too small for it
     */
    public ParameterWriter(Path path, Circuit circuit) {
        this.path = path;
        this.layout = ParameterLayout.of(circuit);
        this.pointsLeft = new AtomicLong(layout.counts().stream().reduce(0L, Long::sum));
        this.file = new PendingFile(path, layout.bytes());
    }

    /** Writes a {@code .vk} alone. It replaces an older one at a stroke. */
    public static void writeVerifyingKey(Path path, VerifyingKey key) {
        byte[] bytes = key.toBytes();
        try (PendingFile file = new PendingFile(path, bytes.length)) {
            file.write(0, MemorySegment.ofArray(bytes));
            file.commit();
        }
    }

    /** Any number of threads may call this. */
    @Override
    public void accept(Query query, long first, MemorySegment encodedPoints) {
        long count = encodedPoints.byteSize() / query.pointBytes();
        file.write(layout.offset(query, first, count), encodedPoints);
        pointsLeft.addAndGet(-count);
    }

    /** Completes both files and gives them their names, replacing older ones. Every point must have come once. */
    public void commit(VerifyingKey key) {
        if (pointsLeft.get() != 0 || key.inputs().size() != layout.inputs()) {
            throw new IllegalStateException("The set-up did not deliver exactly the points of " + path);
        }
        file.write(0, MemorySegment.ofArray(key.toBytes()));
        for (Query query : Query.values()) {
            ByteBuffer count = ByteBuffer.allocate(Integer.BYTES).putInt(0, (int) layout.count(query));
            file.write(layout.countOffset(query), MemorySegment.ofBuffer(count));
        }
        writeVerifyingKey(Path.of(path.toString().replaceFirst("(\\.params)?$", ".vk")), key);
        file.commit();
    }

    /** Deletes what was written, unless it was committed. */
    @Override
    public void close() {
        file.close();
    }
}
