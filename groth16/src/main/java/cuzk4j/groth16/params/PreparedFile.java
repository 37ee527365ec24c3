package cuzk4j.groth16.params;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An open prepared key. It gives G and L′ for the queries H and L, and takes the others from its original.
 *
 * <p>Two are equal if both of their files have the same path, length and time of modification.
 */
public final class PreparedFile implements BaseFile {
    /** What stands in its name where the original has {@code .params}. */
    public static final String EXTENSION = ".prepared";

    private final ParameterChannel file;
    private final ParameterFile original;
    private final PreparedHeader header;
    private final KeyForm form;

    private PreparedFile(ParameterChannel file, ParameterFile original, Circuit circuit) {
        this.file = file;
        this.original = original;
        this.header = PreparedHeader.read(file, original.verifyingKey());
        if (header.rows() != circuit.rows() || header.aux() != circuit.aux()) {
            throw file.problem("is damaged or for another circuit: it has %d rows and %d variables, not %d and %d"
                    .formatted(header.rows(), header.aux(), circuit.rows(), circuit.aux()));
        }
        this.form = readForm();
    }

    /**
     * Opens a prepared key, which then owns the original and closes it. After a failure the original is still open.
     *
     * @throws ParameterException if the file is unreadable, cut short, too new, or made from other parameters
     */
    public static PreparedFile open(Path path, ParameterFile original, Circuit circuit) {
        ParameterChannel file = ParameterChannel.open(path);
        try {
            return new PreparedFile(file, original, circuit);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Makes the checks of {@link #open} that need only the original's verifying key, and gives the file's format. */
    public static KeyFormat inspect(Path path, VerifyingKey key) {
        try (ParameterChannel file = ParameterChannel.open(path)) {
            return PreparedHeader.read(file, key).format();
        }
    }

    /**
     * Makes the checks of {@link #inspect}, and then reads the whole file.
     *
     * @throws ParameterException also if any point has changed since the file was made
     */
    public static void requireIntact(Path path, VerifyingKey key, Workers workers) {
        try (ParameterChannel file = ParameterChannel.open(path)) {
            PreparedHeader header = PreparedHeader.read(file, key);
            if (!header.equals(header.withChecksumOf(file, workers))) {
                throw file.problem("is damaged: its points do not match its checksum");
            }
        }
    }

    /** What names the parameters that a prepared key belongs to. */
    public static String identity(VerifyingKey key) {
        return PreparedHeader.identity(key);
    }

    /** The length of a circuit's file. */
    public static long bytes(Circuit circuit) {
        return PreparedHeader.BYTES + ((long) circuit.rows() + circuit.variables()) * G1.AFFINE_BYTES;
    }

    public ParameterFile original() {
        return original;
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public VerifyingKey verifyingKey() {
        return original.verifyingKey();
    }

    @Override
    public KeyForm form() {
        return form;
    }

    @Override
    public Place locate(Query query, long first) {
        return Query.PREPARED.contains(query)
                ? new Place(path(), header.offset(query, first, 0))
                : original.locate(query, first);
    }

    @Override
    public void read(Query query, long first, long count, MemorySegment into) {
        if (Query.PREPARED.contains(query)) {
            file.read(header.offset(query, first, count), into.asSlice(0, count * query.pointBytes()));
        } else {
            original.read(query, first, count, into);
        }
    }

    @Override
    public void requireUnchanged() {
        original.requireUnchanged();
        file.requireUnchanged();
    }

    @Override
    public void close() {
        try (original) {
            file.close();
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PreparedFile that
                && file.stamp().equals(that.file.stamp())
                && original.equals(that.original);
    }

    @Override
    public int hashCode() {
        return Objects.hash(file.stamp(), original);
    }

    @Override
    public String toString() {
        return path().toString();
    }

    private KeyForm readForm() {
        ByteBuffer from = file.read(header.inputsOffset(), header.inputs() * G1.AFFINE_BYTES, "the inputs' points");
        List<G1> bases = new ArrayList<>();
        byte[] encoded = new byte[G1.AFFINE_BYTES];
        while (from.hasRemaining()) {
            from.get(encoded);
            try {
                bases.add(G1.GROUP.deserialize(encoded));
            } catch (IllegalArgumentException _) {
                throw file.problem("is damaged: the point of input " + bases.size() + " is not on the curve");
            }
        }
        return new KeyForm(header.format(), bases);
    }
}
