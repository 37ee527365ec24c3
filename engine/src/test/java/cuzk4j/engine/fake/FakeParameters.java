package cuzk4j.engine.fake;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterManifest;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Sparse {@code .params} files that a {@link FakeCard} can prove with: a key, the right counts, and zeros for points. */
public final class FakeParameters {
    static final Forger FORGER = new Forger(Trapdoor.fromSeed(404));

    private FakeParameters() {}

    /** Writes the file under its official name, or repairs it. */
    public static Path write(Path directory, CircuitId id) {
        Path path = path(directory, id);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(0);
            file.write(verifyingKey(id).toBytes());
            for (Query query : Query.values()) {
                file.writeInt(query.size(id.circuit()));
                file.seek(file.getFilePointer() + query.bytes(id.circuit()));
            }
            file.setLength(file.getFilePointer());
            return path;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Spoils the first point of H. The file still opens, and its proofs are wrong. */
    public static void damage(Path directory, CircuitId id) {
        try (RandomAccessFile file = new RandomAccessFile(path(directory, id).toFile(), "rw")) {
            file.seek(verifyingKey(id).toBytes().length + (long) Integer.BYTES);
            file.write(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Writes a prepared key beside the file, in full, so keep the circuit small.
     *
     * @param wrong whether its proofs are wrong although it matches its checksum
     */
    public static Path writePrepared(Path directory, CircuitId id, boolean wrong) {
        Path path = directory.resolve(id.fileStem() + PreparedFile.EXTENSION);
        Circuit circuit = id.circuit();
        byte[] point = new byte[G1.AFFINE_BYTES];
        try (PreparedWriter writer = new PreparedWriter(path, circuit, verifyingKey(id))) {
            writer.accept(Query.L, circuit.aux() - 1L, MemorySegment.ofArray(point));
            point[0] = (byte) (wrong ? 1 : 0);
            writer.accept(Query.H, 0, MemorySegment.ofArray(point));
            writer.accept(Forger.preparedForm(circuit, KeyFormat.NEWEST));
            writer.finish(Workers.SERIAL);
            writer.commit();
        }
        return path;
    }

    /** A manifest under which these files, as they are now, count as official. It hashes them, so keep them small. */
    public static ParameterManifest manifest(Path directory, CircuitId... ids) {
        List<ParameterManifest.Entry> entries = new ArrayList<>();
        for (CircuitId id : ids) {
            String file = ParameterManifest.digest(path(directory, id), _ -> {});
            String key = ParameterManifest.digest(verifyingKey(id).toBytes());
            entries.add(new ParameterManifest.Entry(id.fileStem() + ".params", file, ""));
            entries.add(new ParameterManifest.Entry(id.fileStem() + ".vk", key, ""));
        }
        return new ParameterManifest(entries);
    }

    public static VerifyingKey verifyingKey(CircuitId id) {
        Circuit circuit = id.circuit();
        return FORGER.verifyingKey(circuit);
    }

    static boolean damaged(BaseFile file) {
        byte[] point = new byte[Query.H.pointBytes()];
        file.read(Query.H, 0, 1, MemorySegment.ofArray(point));
        return !Arrays.equals(point, new byte[point.length]);
    }

    private static Path path(Path directory, CircuitId id) {
        return directory.resolve(id.fileStem() + ".params");
    }
}
