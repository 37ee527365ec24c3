package cuzk4j.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.io.Resources;
import cuzk4j.command.terminal.Progress;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterManifest;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A file that Filecoin publishes. Its length follows from its circuit, so it is known before any gateway is asked.
 *
 * @param label what messages call it, since its own name has 150 characters
 * @param tailBytes how much longer than {@code bytes} it may be
 */
record PublishedFile(String label, ParameterManifest.Entry entry, long bytes, long tailBytes) {
    /** The format lets the record of a ceremony follow the last point. */
    private static final long CEREMONY_BYTES = 1 << 20;

    /** The circuit's {@code .vk} and {@code .params}. */
    static List<PublishedFile> of(CircuitId id) throws IOException {
        String[] lengths =
                Resources.readLines(Resources.getResource(PublishedFile.class, "lengths.txt"), US_ASCII).stream()
                        .map(line -> line.split(" ", -1))
                        .filter(words -> words[0].equals(id.toString()))
                        .findFirst()
                        .orElseThrow();
        ParameterManifest manifest = ParameterManifest.official();
        return List.of(
                new PublishedFile(id + ".vk", manifest.verifyingKey(id), Long.parseLong(lengths[1]), 0),
                new PublishedFile(id + ".params", manifest.parameters(id), Long.parseLong(lengths[2]), CEREMONY_BYTES));
    }

    String name() {
        return entry.fileName();
    }

    boolean mayHaveLength(long length) {
        return length >= bytes && length <= bytes + tailBytes;
    }

    /** Whether a file has the published digest, which takes minutes to learn for a large one. */
    boolean matches(Path file, PrintWriter err) throws IOException {
        long length = Files.size(file);
        if (!mayHaveLength(length)) {
            return false;
        }
        try (Progress progress = Progress.start(err, "checking the digest of " + label)) {
            return ParameterManifest.digest(file, done -> progress.fraction((double) done / length))
                    .equals(entry.digest());
        }
    }
}
