package cuzk4j.groth16.params;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes a prepared file, in the newest format, under the name of a draft. The draft outlives the writer, so that an
 * interrupted derivation can go on in it. Only {@link #commit} gives it its final name.
 */
public final class PreparedWriter implements PointSink, AutoCloseable {
    private final Path target;
    private final PreparedHeader header;
    private final ParameterChannel file;

    /**
     * Begins a draft, or opens the one that is there.
     *
     * @param key of the original parameters
     */
    public PreparedWriter(Path target, Circuit circuit, VerifyingKey key) {
        this.target = target;
        this.header = PreparedHeader.of(circuit, key);
        this.file = ParameterChannel.openForWriting(draftOf(target));
    }

    public static Path draftOf(Path target) {
        return target.resolveSibling(target.getFileName() + ".draft");
    }

    /** Of the draft. */
    public Path path() {
        return file.path();
    }

    /** Takes G for the query H, and L′ of auxiliary variables for L. Any number of threads may call this. */
    @Override
    public void accept(Query query, long first, MemorySegment encodedPoints) {
        file.write(header.offset(query, first, encodedPoints.byteSize() / G1.AFFINE_BYTES), encodedPoints);
    }

    /** Takes L′ of the inputs. */
    public void accept(KeyForm form) {
        if (form.format() != header.format() || form.inputBases().size() != header.inputs()) {
            throw new IllegalArgumentException("The form is not that of " + target);
        }
        ByteBuffer encoded = ByteBuffer.allocate(header.inputs() * G1.AFFINE_BYTES);
        form.inputBases().forEach(point -> encoded.put(point.serialize()));
        file.write(header.inputsOffset(), MemorySegment.ofArray(encoded.array()));
    }

    /** Reads back points that {@link #accept} has taken. */
    public void read(Query query, long first, MemorySegment encodedPoints) {
        file.read(header.offset(query, first, encodedPoints.byteSize() / G1.AFFINE_BYTES), encodedPoints);
    }

    /** Returns when all that was written is on the disk. */
    public void sync() {
        file.sync();
    }

    /** Writes the header, after the last point. The draft can then be opened as a {@link PreparedFile}. */
    public void finish(Workers workers) {
        file.truncate(header.fileBytes());
        file.write(0, MemorySegment.ofArray(header.withChecksumOf(file, workers).toBytes()));
        file.sync();
    }

    /** Gives the finished draft its name, replacing an older file. */
    public void commit() {
        try {
            Files.move(file.path(), target, ATOMIC_MOVE);
        } catch (IOException e) {
            throw ParameterException.of("write", target, e);
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
