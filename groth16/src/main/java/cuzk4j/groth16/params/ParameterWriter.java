package cuzk4j.groth16.params;

import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.r1cs.Circuit;
import cuzk4j.support.PendingFile;
import java.io.IOException;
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
        try {
            this.file = PendingFile.begin(path, layout.bytes()).deleteOnExit();
        } catch (IOException e) {
            throw ParameterException.of("write", path, e);
        }
    }

    /** Writes a {@code .vk} alone. It replaces an older one at a stroke. */
    public static void writeVerifyingKey(Path path, VerifyingKey key) {
        try {
            PendingFile.save(path, key.toBytes());
        } catch (IOException e) {
            throw ParameterException.of("write", path, e);
        }
    }

    /** Any number of threads may call this. */
    @Override
    public void accept(Query query, long first, MemorySegment encodedPoints) {
        long count = encodedPoints.byteSize() / query.pointBytes();
        write(layout.offset(query, first, count), encodedPoints);
        pointsLeft.addAndGet(-count);
    }

    /** Completes both files and gives them their names, replacing older ones. Every point must have come once. */
    public void commit(VerifyingKey key) {
        if (pointsLeft.get() != 0 || key.inputs().size() != layout.inputs()) {
            throw new IllegalStateException("The set-up did not deliver exactly the points of " + path);
        }
        write(0, MemorySegment.ofArray(key.toBytes()));
        for (Query query : Query.values()) {
            ByteBuffer count = ByteBuffer.allocate(Integer.BYTES).putInt(0, (int) layout.count(query));
            write(layout.countOffset(query), MemorySegment.ofBuffer(count));
        }
        writeVerifyingKey(Path.of(path.toString().replaceFirst("(\\.params)?$", ".vk")), key);
        try {
            file.commit();
        } catch (IOException e) {
            throw ParameterException.of("write", path, e);
        }
    }

    /** Deletes what was written, unless it was committed. */
    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw ParameterException.of("delete the unfinished", path, e);
        }
    }

    private void write(long position, MemorySegment bytes) {
        try {
            file.write(position, bytes);
        } catch (IOException e) {
            throw ParameterException.of("write", path, e);
        }
    }
}
