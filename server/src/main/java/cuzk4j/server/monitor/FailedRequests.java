package cuzk4j.server.monitor;

import static cuzk4j.server.log.Futures.afterwards;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.server.config.WatchConfig;
import cuzk4j.server.wire.RequestFiles;
import cuzk4j.support.PendingFile;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves the requests of failed jobs, in the form that {@code prove} replays. A file is named after its content, so a
 * retry adds none, and no caller's text reaches a name.
 */
public final class FailedRequests implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FailedRequests.class);
    private static final Pattern OUR_FILE = Pattern.compile("failed-[a-z]+-[0-9a-f]{16}\\.json");
    private static final Set<Failure.Cause> NOT_TRIED =
            Set.of(Failure.Cause.CANCELLED, Failure.Cause.OVERLOADED, Failure.Cause.SHUTDOWN);

    private final @Nullable Path directory;
    private final long maxBytes;
    private final Semaphore keptBytes;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("failed-requests").daemon().factory());

    FailedRequests(WatchConfig config) {
        directory = config.failedRequests();
        maxBytes = config.failedRequestsBytes();
        keptBytes = new Semaphore(config.keptRequestBytes());
    }

    /**
     * Keeps a request until its caller is answered, if there is memory for that. Otherwise it is saved only if it
     * fails while it is decoded and checked, as bad input does.
     *
     * @return completes when the request no longer counts against the bound on received bytes
     */
    public CompletableFuture<Void> watch(SubmitProofRequest message, Ticket ticket, CompletableFuture<?> answered) {
        Path into = directory;
        if (into == null) {
            return ticket.released();
        }
        int bytes = message.getSerializedSize();
        if (!keptBytes.tryAcquire(bytes)) {
            return ticket.released().thenRunAsync(() -> saveIfFailed(into, message, ticket), writer);
        }
        afterwards(
                answered,
                () -> writer.execute(() -> {
                    try {
                        saveIfFailed(into, message, ticket);
                    } finally {
                        keptBytes.release(bytes);
                    }
                }));
        return ticket.released();
    }

    private void saveIfFailed(Path into, SubmitProofRequest message, Ticket ticket) {
        Failure failure = ticket.result().isDone() ? ticket.result().join().failure() : null;
        if (failure != null && !NOT_TRIED.contains(failure.cause())) {
            try {
                LOG.info("saved the request of job {} as {}", ticket.jobId(), save(into, message));
            } catch (IOException e) {
                LOG.warn("cannot save the request of job {}: {}", ticket.jobId(), e.toString());
            }
        }
    }

    private Path save(Path into, SubmitProofRequest message) throws IOException {
        ProofRequest request = RequestFiles.toRequest(message);
        String digest = HexFormat.of().formatHex(request.contentDigest(), 0, 8);
        Path file = into.resolve("failed-" + request.kind().id() + "-" + digest + ".json");
        try (PendingFile pending = PendingFile.beginPrivate(file)) {
            Path partial = pending.temporary();
            try (Writer out = Files.newBufferedWriter(partial)) {
                RequestFiles.write(message, out);
            }
            if (Files.size(partial) > maxBytes) {
                throw new IOException("it is larger than logging.failed_requests_limit");
            }
            Files.deleteIfExists(file);
            deleteOldest(into, maxBytes - Files.size(partial));
            pending.commit();
            return file;
        }
    }

    /** Leaves the newest of our files, up to a size. Other files in the directory are not ours to delete. */
    private static void deleteOldest(Path directory, long bytesToKeep) throws IOException {
        List<File> newestFirst;
        try (Stream<Path> files = Files.list(directory)) {
            newestFirst = files.map(Path::toFile)
                    .filter(file -> OUR_FILE.matcher(file.getName()).matches())
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .toList();
        }
        long bytes = 0;
        for (File file : newestFirst) {
            bytes += file.length();
            if (bytes > bytesToKeep) {
                Files.deleteIfExists(file.toPath());
            }
        }
    }

    /** Finishes the files that are being written. */
    @Override
    public void close() {
        writer.close();
    }
}
