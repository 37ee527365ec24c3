package cuzk4j.filecoin.params;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.toUnmodifiableMap;

import cuzk4j.filecoin.merkle.Blake2b;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.ParameterException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.bouncycastle.crypto.digests.Blake2bDigest;

/** What Filecoin publishes about its parameter files. */
public final class ParameterManifest {
    private static final int DIGEST_BYTES = 16;
    private static final int READ_BYTES = 1 << 20;

    /** A file's name, its {@link ParameterManifest#digest digest}, and the content id under which IPFS serves it. */
    public record Entry(String fileName, String digest, String cid) {}

    private final Map<String, Entry> entries;

    public ParameterManifest(List<Entry> entries) {
        this.entries = entries.stream().collect(toUnmodifiableMap(Entry::fileName, entry -> entry));
    }

    public static ParameterManifest official() {
        try (InputStream in = Objects.requireNonNull(ParameterManifest.class.getResourceAsStream("parameters.txt"))) {
            return new ParameterManifest(new String(in.readAllBytes(), US_ASCII)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(" ", 3))
                    .map(words -> new Entry(words[2], words[0], words[1]))
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The circuit's {@code .params} file. */
    public Entry parameters(CircuitId id) {
        return entry(id.fileStem() + ".params");
    }

    /** The circuit's {@code .vk} file. */
    public Entry verifyingKey(CircuitId id) {
        return entry(id.fileStem() + ".vk");
    }

    /** Filecoin's digest of a file's contents: the first 32 hexadecimal digits of BLAKE2b-512. */
    public static String digest(byte[] contents) {
        return abbreviate(Blake2b.hash(contents));
    }

    /**
     * The digest of a whole file, which takes minutes for the large ones.
     *
     * @param progress is told how many bytes have been read so far, and may throw to stop the work
     */
    public static String digest(Path file, LongConsumer progress) {
        Blake2bDigest digest = Blake2b.create();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] buffer = new byte[READ_BYTES];
            long done = 0;
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                digest.update(buffer, 0, count);
                done += count;
                progress.accept(done);
            }
        } catch (IOException e) {
            throw ParameterException.of("read", file, e);
        }
        return abbreviate(Blake2b.finish(digest));
    }

    private static String abbreviate(byte[] hash) {
        return HexFormat.of().formatHex(hash, 0, DIGEST_BYTES);
    }

    private Entry entry(String fileName) {
        Entry entry = entries.get(fileName);
        if (entry == null) {
            throw new ParameterException("No digest is published for " + fileName);
        }
        return entry;
    }
}
