package cuzk4j.server.monitor;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.protocol.RequestFiles;
import cuzk4j.server.wire.Messages;
import cuzk4j.support.PendingFile;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder of saved requests, within its size limit. A file is named after its content, so a retry adds none, and no
 * caller's text reaches a name. Other files in the folder are not ours to delete.
 */
final class RequestFolder {
    private static final Pattern SAVED = Pattern.compile("failed-[a-z]+-[0-9a-f]{16}\\.json");
    private static final Pattern DRAFT = Pattern.compile("cuzk4j-[0-9a-f-]{36}\\.partial");

    /** No caller waits this long, so an older draft is from a process that was killed. */
    private static final Duration DRAFT_LIFETIME = Duration.ofDays(1);

    private final Path directory;
    private final long maxBytes;

    RequestFolder(Path directory, long maxBytes) {
        this.directory = directory;
        this.maxBytes = maxBytes;
    }

    /** A request on the disk that has no name yet. Closing it deletes it, unless it was committed. */
    final class Draft implements AutoCloseable {
        private final Path target;
        private final PendingFile file;

        private Draft(Path target) throws IOException {
            this.target = target;
            file = PendingFile.beginPrivate(target);
        }

        Path commit() throws IOException {
            long bytes = Files.size(file.temporary());
            if (bytes > maxBytes) {
                throw new IOException("it is larger than logging.failed_requests_limit");
            }
            Files.deleteIfExists(target);
            deleteOldest(maxBytes - bytes);
            file.commit();
            return target;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    Draft draft(SubmitProofRequest message) throws IOException {
        ProofRequest request = Messages.toRequest(message);
        String digest = HexFormat.of().formatHex(request.contentDigest(), 0, 8);
        Draft draft = new Draft(directory.resolve("failed-" + request.kind().id() + "-" + digest + ".json"));
        try (Writer out = Files.newBufferedWriter(draft.file.temporary())) {
            RequestFiles.write(message, out);
        } catch (IOException e) {
            draft.close();
            throw e;
        }
        return draft;
    }

    private void deleteOldest(long bytesToKeep) throws IOException {
        long bytes = 0;
        for (File file : newestFirst(SAVED)) {
            bytes += file.length();
            if (bytes > bytesToKeep) {
                Files.deleteIfExists(file.toPath());
            }
        }
        for (File file : newestFirst(DRAFT)) {
            if (System.currentTimeMillis() - file.lastModified() > DRAFT_LIFETIME.toMillis()) {
                Files.deleteIfExists(file.toPath());
            }
        }
    }

    private List<File> newestFirst(Pattern name) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(Path::toFile)
                    .filter(file -> name.matcher(file.getName()).matches())
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .toList();
        }
    }
}
