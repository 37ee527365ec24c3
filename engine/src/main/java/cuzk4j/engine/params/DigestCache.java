package cuzk4j.engine.params;

import cuzk4j.filecoin.params.ParameterManifest;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What hashing found for each file, kept across restarts. An entry holds while the file's size, time and inode do. */
record DigestCache(@Nullable Path directory) {
    private static final String VERSION = "1";

    Optional<String> get(Stamp stamp) {
        try {
            return directory == null
                    ? Optional.empty()
                    : Optional.of(Files.readString(entry(directory, stamp)))
                            .filter(line -> line.startsWith(head(stamp)))
                            .map(line -> line.substring(head(stamp).length()).strip());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /** Without a cache that can be written, the file is merely hashed again at the next start. */
    void put(Stamp stamp, String digest) throws IOException {
        if (directory != null) {
            Files.createDirectories(directory);
            PendingFile.save(entry(directory, stamp), (head(stamp) + digest + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    private static Path entry(Path directory, Stamp stamp) {
        return directory.resolve(ParameterManifest.digest(
                stamp.path().toAbsolutePath().toString().getBytes(StandardCharsets.UTF_8)));
    }

    private static String head(Stamp stamp) {
        return "%s %s %s %s ".formatted(VERSION, stamp.bytes(), stamp.modifiedNanos(), stamp.inode());
    }
}
