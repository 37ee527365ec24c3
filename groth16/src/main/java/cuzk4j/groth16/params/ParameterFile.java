package cuzk4j.groth16.params;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open {@code .params} file in bellperson's format. Opening reads only the verifying key and the counts; bytes after
 * the last point, such as a ceremony's record, are ignored.
 *
 * <p>Two are equal if they have the same path, length and time of modification.
 */
public final class ParameterFile implements BaseFile {
    private final ParameterChannel file;
    private final VerifyingKey verifyingKey;
    private final ParameterLayout layout;

    private ParameterFile(ParameterChannel file) {
        this.file = file;
        this.verifyingKey = VerifyingKeyFile.read(file);
        this.layout = readLayout(file, verifyingKey.inputs().size());
    }

    /**
     * Opens the parameters of a circuit.
     *
     * @throws ParameterException if the file is unreadable, cut short, or made for another circuit
     */
    public static ParameterFile open(Path path, Circuit circuit) {
        ParameterChannel file = ParameterChannel.open(path);
        try {
            ParameterFile parameters = new ParameterFile(file);
            parameters.requireFit(circuit);
            return parameters;
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /**
     * Makes the checks of {@link #open} that need no circuit, and returns the file's key.
     *
     * @throws ParameterException if the file is unreadable or cut short
     */
    public static VerifyingKey inspect(Path path) {
        try (ParameterChannel file = ParameterChannel.open(path)) {
            return new ParameterFile(file).verifyingKey;
        }
    }

    /** The length of a circuit's file. */
    public static long bytes(Circuit circuit) {
        return ParameterLayout.of(circuit).bytes();
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public VerifyingKey verifyingKey() {
        return verifyingKey;
    }

    @Override
    public KeyForm form() {
        return KeyForm.PLAIN;
    }

    @Override
    public Place locate(Query query, long first) {
        return new Place(path(), layout.offset(query, first, 0));
    }

    @Override
    public void read(Query query, long first, long count, MemorySegment into) {
        file.read(layout.offset(query, first, count), into.asSlice(0, count * query.pointBytes()));
    }

    @Override
    public void requireUnchanged() {
        file.requireUnchanged();
    }

    @Override
    public void close() {
        file.close();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParameterFile that && file.stamp().equals(that.file.stamp());
    }

    @Override
    public int hashCode() {
        return file.stamp().hashCode();
    }

    @Override
    public String toString() {
        return path().toString();
    }

    private static ParameterLayout readLayout(ParameterChannel file, int inputs) {
        List<Long> counts = new ArrayList<>();
        long offset = VerifyingKey.bytes(inputs);
        if (offset == file.size()) {
            throw file.problem("holds only a verifying key, like a .vk file");
        }
        for (Query query : Query.values()) {
            String part = "the array " + query.label();
            long count = Integer.toUnsignedLong(
                    file.read(offset, Integer.BYTES, "the count of " + part).getInt());
            if (query == Query.H && count == 0) {
                throw file.problem("is damaged or not wholly downloaded: " + part + " is empty");
            }
            offset += Integer.BYTES + count * query.pointBytes();
            file.requireLength(offset, part);
            counts.add(count);
        }
        return new ParameterLayout(inputs, List.copyOf(counts));
    }

    private void requireFit(Circuit circuit) {
        requireCount("inputs", layout.inputs(), circuit.inputs());
        for (Query query : Query.values()) {
            requireCount("points in " + query.label(), layout.count(query), query.size(circuit));
        }
    }

    private void requireCount(String what, long found, long needed) {
        if (found != needed) {
            throw file.problem("is for another circuit: it has " + found + " " + what + ", not " + needed);
        }
    }
}
